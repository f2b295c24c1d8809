import { spacedJson } from "../../grammar/notation";

/** How the members of a call or of an object are written. Their values are always JSON. */
export interface Notation {
  readonly open: string;
  readonly close: string;
  readonly key: (name: string) => string;
  /** What every string value starts with, and loses when it is read. */
  readonly pad: string;
}

export const JSON_OBJECT: Notation = {
  open: "{",
  close: "}",
  key: (name) => `${JSON.stringify(name)}: `,
  pad: "",
};

/**
 * `(city=" Oslo", days=2)`, which a model with no tool training knows from code. With the space, a value is the very
 * tokens that stood in the request, and a small model copies those far better than it respells them.
 */
export const KEYWORDS: Notation = {
  open: "(",
  close: ")",
  key: (name) => `${/^\w+$/.test(name) ? name : JSON.stringify(name)}=`,
  pad: " ",
};

export function writeArguments(values: Record<string, unknown>, { open, close, key, pad }: Notation): string {
  const members = Object.entries(values).map(([name, value]) => key(name) + spacedJson(value, pad));
  return open + members.join(", ") + close;
}
