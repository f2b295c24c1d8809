type Values = Record<string, unknown>;

/** JSON spaced as Python writes it, which is what models were trained on. */
export function spacedJson(value: unknown): string {
  // A raw newline can only be indentation, since one inside a string is escaped.
  return JSON.stringify(value, null, 1).replace(/(,?)\n */g, (_, comma: string) => comma && ", ");
}

/** How the members of a call's arguments are written. Their values are always JSON. */
export interface Notation {
  readonly open: string;
  readonly close: string;
  readonly assign: string;
  /** Names that need no quotes. */
  readonly bare?: RegExp;
}

export const JSON_OBJECT: Notation = { open: "{", close: "}", assign: ": " };

/** `(city="Oslo", days=2)`, which a model with no tool training knows from code. */
export const KEYWORDS: Notation = { open: "(", close: ")", assign: "=", bare: /^\w+$/ };

export const writeKey = (name: string, { assign, bare }: Notation): string =>
  (bare?.test(name) ? name : JSON.stringify(name)) + assign;

export function writeArguments(values: Values, notation: Notation): string {
  const members = Object.entries(values).map(([name, value]) => writeKey(name, notation) + spacedJson(value));
  return notation.open + members.join(", ") + notation.close;
}

/** Reads arguments in either notation. */
export function readArguments(text: string): Values {
  const members = text
    .slice(1, -1)
    .replace(/("(?:[^"\\]|\\.)*")(=?)|(\w+)=/g, (_, quoted?: string, equals?: string, bare?: string) =>
      bare ? `"${bare}":` : `${quoted}${equals ? ":" : ""}`,
    );
  return JSON.parse(`{${members}}`) as Values;
}
