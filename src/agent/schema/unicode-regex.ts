const WHOLE_ESCAPE = String.raw`\\[pPu]\{[^}]*\}|\\[pP][A-Z]|\\x[\da-fA-F]{2}|\\u[\da-fA-F]{4}`;
const TOKEN = RegExp(
  String.raw`${WHOLE_ESCAPE}|\\.|\[(?:\\.|[^\]\\])*\]|\{\d+(?:,\d*)?\}|[{}\]]|\(\?P<`,
  "gs",
);
const CLASS = String.raw`(?:\\[dswDSW]|\\[pP]\{[^}]*\}|\\[pP][A-Z])`;
const CLASS_TOKEN = RegExp(String.raw`${CLASS}-?|-(?=${CLASS})|${WHOLE_ESCAPE}|\\.`, "gs");
/** Python's, PCRE's and Ruby's ways to say what JavaScript says otherwise. */
const TRANSLATED: Partial<Record<string, string>> = { "\\A": "^", "\\Z": "$", "\\z": "$", "(?P<": "(?<" };
/** Flags, atomic groups, possessive repeats, POSIX classes and escapes that JavaScript has no form for. */
const FOREIGN = /\(\?(?:[a-z-]+[):]|[>#]|P=)|(?<!\\)[*+?}]\+|\[:\^?[a-z]+:\]|(?<!\\)\\[hHRQ]/;

/** The `u` flag refuses an escape that means nothing, such as `\_`. */
function strictEscape(escape: string): string {
  const char = escape.charAt(1);
  if (/^\\[pP][A-Z]$/.test(escape)) return `\\${char}{${escape.charAt(2)}}`;
  if (escape.length > 2 || /[\dbBcdDfknrsStuvwWx^$\\.*+?()[\]{}|/]/.test(char)) return escape;
  return char === "-" ? "\\x2d" : char;
}

/** The `u` flag also refuses a hyphen beside a class, as in `[\w-.]`, and a bare brace or bracket. */
function strictToken(token: string): string {
  if (token.length === 1) return `\\${token}`;
  if (token.startsWith("\\")) return strictEscape(token);
  return token.replace(CLASS_TOKEN, (inner) => {
    if (inner === "-") return "\\x2d";
    return inner.length > 2 && inner.endsWith("-")
      ? `${strictEscape(inner.slice(0, -1))}\\x2d`
      : strictEscape(inner);
  });
}

function compiles(pattern: string, flags = ""): boolean {
  try {
    return Boolean(RegExp(pattern, flags));
  } catch {
    return false;
  }
}

/**
 * The same pattern in a form that compiles with the `u` flag, as the validator needs. One that only another dialect
 * can read gives nothing, and is left for the tool to check. Throws for one that no dialect can read.
 */
export function unicodePattern(pattern: string): string | undefined {
  if (compiles(pattern, "u")) return pattern;
  if (FOREIGN.test(pattern.replace(/\\[pP]\{[^}]*\}/g, "."))) return undefined;
  const strict = pattern.replace(TOKEN, (token) => TRANSLATED[token] ?? strictToken(token));
  return compiles(strict) && !compiles(strict, "u") ? undefined : RegExp(strict, "u").source;
}
