import { parseExactly } from "../../shared/exact-json";
import { CALL_OPEN, writeCall, type Call } from "../../shared/call-syntax";
import { NotAModelError } from "./broken-flag";

/** The API has no limit on output, and its grammar allows whitespace without end. */
const MAX_CHARACTERS = 8000;
const MAX_BLANKS = 100;

/** Matches the `reply` string of unfinished JSON, up to its last whole character or escape. */
const REPLY = /^\s*\{\s*"reply"\s*:\s*("(?:[^"\\]|\\[^u]|\\u\w{4})*)/;

/** Replaces the call marker in prose. A word joiner makes it look the same without being parsed as a call. */
const HARMLESS_OPEN = `${CALL_OPEN.slice(0, -1)}\u2060>`;

export interface ModelResponse {
  /** As in `Generation.text`. Empty when the model stopped part of the way through a call. */
  readonly text: string;
  readonly complete: boolean;
}

/** Reads one constrained response, and passes its prose on as it comes. */
export async function readResponse(
  pieces: AsyncIterable<string>,
  onToken?: (piece: string) => void,
): Promise<ModelResponse> {
  let json = "";
  let text = "";
  const extendTo = (next: string) => {
    if (next.length > text.length) onToken?.(next.slice(text.length));
    text = next;
  };

  for await (const piece of pieces) {
    json += piece;
    if (/^\s*[^\s{]/.test(json)) throw new NotAModelError("It echoes its input instead of answering.");
    extendTo(proseOf(json));
    if (json.length > MAX_CHARACTERS || json.length - json.trimEnd().length > MAX_BLANKS) break;
  }

  const response = parse(json);
  if (response?.tool) extendTo(writeCall({ name: response.tool, arguments: response.arguments }));
  return { text, complete: response !== undefined };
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
