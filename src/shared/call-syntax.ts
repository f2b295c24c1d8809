/** How a call is written in text that passes between the loop and a provider. */

export const CALL_OPEN = "<tool_call>";
export const CALL_CLOSE = "</tool_call>";

export interface Call {
  readonly name: string;
  readonly arguments: Record<string, unknown>;
}

/** `<` is escaped, so that no argument can close the call or open another. */
export function writeCall({ name, arguments: values }: Call): string {
  return CALL_OPEN + JSON.stringify({ name, arguments: values }).replaceAll("<", "\\u003c") + CALL_CLOSE;
}

/** Takes apart an assistant message of the history, whose calls `writeCall` wrote. */
export function splitCalls(content: string): { text: string; calls: Call[] } {
  const [text = "", ...calls] = content.split(CALL_OPEN);
  return { text, calls: calls.map((call) => JSON.parse(call.slice(0, call.indexOf(CALL_CLOSE))) as Call) };
}
