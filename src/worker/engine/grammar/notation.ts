type Values = Record<string, unknown>;

/** JSON spaced as Python writes it, which is what models were trained on. `pad` starts each string value. */
export function spacedJson(value: unknown, pad = ""): string {
  const indented = JSON.stringify(
    value,
    (_, each: unknown) => (typeof each === "string" ? pad + each : each),
    1,
  );
  // A raw newline can only be indentation, since one inside a string is escaped.
  return indented.replace(/(,?)\n */g, (_, comma: string) => comma && ", ");
}

/** How a call's arguments are written. Their values are always JSON. */
export interface Notation {
  readonly open: string;
  readonly close: string;
  readonly assign: string;
  /** Names that need no quotes. */
  readonly bare?: RegExp;
  /** What every string value starts with, and loses when it is read. */
  readonly pad: string;
}

export const JSON_OBJECT: Notation = { open: "{", close: "}", assign: ": ", pad: "" };

/**
 * `(city=" Oslo", days=2)`, which a model with no tool training knows from code. With the space, a value is the very
 * tokens that stood in the request, and a small model copies those far better than it respells them.
 */
export const KEYWORDS: Notation = { open: "(", close: ")", assign: "=", bare: /^\w+$/, pad: " " };

export const writeKey = (name: string, { assign, bare }: Notation): string =>
  (bare?.test(name) ? name : JSON.stringify(name)) + assign;

export function writeArguments(values: Values, notation: Notation): string {
  const members = Object.entries(values).map(
    ([name, value]) => writeKey(name, notation) + spacedJson(value, notation.pad),
  );
  return notation.open + members.join(", ") + notation.close;
}

const STRING_OR_BARE_KEY = /("(?:[^"\\]|\\.)*")(=?)|(\w+)=/g;

export function readArguments(text: string, { pad }: Notation): Values {
  const members = text
    .slice(1, -1)
    .replace(STRING_OR_BARE_KEY, (_, quoted: string, assign: string, bare?: string) =>
      bare ? `"${bare}":` : quoted + (assign && ":"),
    );
  return JSON.parse(`{${members}}`, (_, each: unknown) =>
    typeof each === "string" ? each.slice(pad.length) : each,
  ) as Values;
}
