import { parseExactly } from "../../shared/exact-json";
import { CALL_OPEN, writeCall, type Call } from "../../shared/call-syntax";
import { NotAModelError } from "./broken-flag";

/** The API has no limit on output, and its grammar allows blanks without end. */
const MAX_CHARACTERS = 8000;
const MAX_BLANKS = 100;

/** A reply's string as far as it has come, stopping short of half an escape. */
const REPLY = /^\s*\{\s*"reply"\s*:\s*("(?:[^"\\]|\\[^u]|\\u\w{4})*)/;

/** The marker with a word joiner before its last character: it looks the same, and needs no text held back. */
const HARMLESS_OPEN = `${CALL_OPEN.slice(0, -1)}\u2060>`;

export interface Answer {
  /** As in `Generation.text`. Empty when the model stopped part of the way through a call. */
  readonly text: string;
  readonly complete: boolean;
}

/** Reads one constrained answer, and passes its prose on as it comes. */
export async function readAnswer(
  pieces: AsyncIterable<string>,
  onToken?: (piece: string) => void,
): Promise<Answer> {
  let json = "";
  let text = "";
  const advance = (next: string) => {
    if (next.length > text.length) onToken?.(next.slice(text.length));
    text = next;
  };

  for await (const piece of pieces) {
    json += piece;
    if (/^\s*[^\s{]/.test(json)) throw new NotAModelError("It echoes its input instead of answering.");
    advance(proseOf(json));
    if (json.length > MAX_CHARACTERS || json.length - json.trimEnd().length > MAX_BLANKS) break;
  }

  const answer = parse(json);
  if (answer?.tool) advance(writeCall({ name: answer.tool, arguments: answer.arguments }));
  return { text, complete: answer !== undefined };
}

function proseOf(json: string): string {
  const opened = REPLY.exec(json)?.[1];
  return opened ? (JSON.parse(`${opened}"`) as string).replaceAll(CALL_OPEN, HARMLESS_OPEN) : "";
}

function parse(json: string) {
  try {
    return parseExactly(json) as { tool?: string; arguments: Call["arguments"] };
  } catch {
    return undefined;
  }
}
