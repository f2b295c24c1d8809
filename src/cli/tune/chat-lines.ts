import type { Call } from "../../shared/call-syntax";
import { parseObject } from "./tool-lines";

/**
 * One line of a chat. `place` is its file and line number. The kinds are a User's message, a Page note, an Answer, a
 * Result, an Error, a Call, a wrong call (X), what the Visitor does by hand, and tools that come and go.
 */
export type Line = { readonly place: string } & (
  | { readonly kind: "U" | "P" | "A" | "R" | "E"; readonly text: string }
  | { readonly kind: "C" | "X" | "V"; readonly call: Call }
  | { readonly kind: "+" | "-"; readonly names: readonly string[] }
);

/** For each kind of line, the kinds that may come just before it. `^` is the start of the chat. */
const FOLLOWS = {
  U: "^APV+-",
  P: "^AV+-",
  V: "^AV",
  C: "UCXRE+-",
  X: "UCXRE+-",
  R: "CXRE",
  E: "CXRE",
  A: "UCXRE+-",
  "+": "^APRE+-",
  "-": "^APRE+-",
};

const LINE = /^(?:([UPVCXREA])\s*:|([+-]):?)\s*(.*)$/is;

/** Whether `text` is a line of a chat, as opposed to one about its site. */
export const isChatLine = (text: string): boolean => LINE.test(text);

export function readChatLine(text: string, place: string, before: readonly Line[]): Line {
  const [, letter, sign, rest] = LINE.exec(text) ?? [];
  const kind = (letter?.toUpperCase() ?? sign) as Line["kind"] | undefined;
  if (!kind) throw new Error("A chat's line must start with U:, C:, R:, E:, A:, P:, V:, X:, + or -.");
  if (!rest) throw new Error(`This ${kind} line is empty.`);
  const previous = before.at(-1)?.kind ?? "^";
  if (!FOLLOWS[kind].includes(previous)) {
    throw new Error(
      `A ${kind} line cannot ${previous === "^" ? "start a chat" : `follow a ${previous} line`}.`,
    );
  }
  if (kind === "+" || kind === "-") return { place, kind, names: rest.split(/[\s,]+/).filter(Boolean) };
  if (kind === "C" || kind === "X" || kind === "V") {
    const [, name = "", json] = /^([^\s{]*)\s*(.*)$/s.exec(rest) ?? [];
    return { place, kind, call: { name, arguments: parseObject(json || "{}", "A call's arguments") } };
  }
  // In a JSON result, \n is JSON's own escape.
  return { place, kind, text: /^[[{]/.test(rest) ? rest : rest.replaceAll("\\n", "\n") };
}
