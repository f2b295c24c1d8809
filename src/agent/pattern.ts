const TOKEN = /\\x[\da-f]{2}|\\u[\da-f]{4}|\\.|\[(?:\\.|[^\]\\])*\]|\{\d+(?:,\d*)?\}|[{}\]]/gis;
const CLASS_TOKEN = /\\[dsw]-|-\\[dsw]|\\./gis;

/** The `u` flag refuses an escape that means nothing, such as `\_`. */
function strictEscape(escape: string): string {
  const char = escape.charAt(1);
  if (/[\dbBcdDfknrsStuvwWx^$\\.*+?()[\]{}|/]/.test(char)) return escape;
  return char === "-" ? "\\x2d" : char;
}

/** It also refuses a hyphen beside a class, as in `[\w-.]`, and a bare brace or bracket. */
function strictToken(token: string): string {
  if (token.length === 1) return `\\${token}`;
  if (token.startsWith("\\")) return strictEscape(token);
  return token.replace(CLASS_TOKEN, (inner) =>
    inner.length === 3 ? inner.replace("-", "\\x2d") : strictEscape(inner),
  );
}

/** The same pattern in a form that compiles with the `u` flag, as the validator needs. Throws if there is none. */
export function unicodePattern(pattern: string): string {
  try {
    RegExp(pattern, "u");
    return pattern;
  } catch {
    return RegExp(pattern.replace(TOKEN, strictToken), "u").source;
  }
}
