import { messageOf } from "../../shared/errors";
import type { AgentMessage, MessagePart, ToolOutput } from "../../types/widget";

export interface CaseMessage {
  readonly role: "user" | "assistant";
  readonly text: string;
  /** The page's note, which the model reads before a user's text. */
  readonly page?: string;
}

const CALL = /^\[call\]\s*([^{]*?)\s*(\{.*)?$/;
const RESULT = "[result]";

export const textOutput = (text: string): ToolOutput => ({ content: [{ type: "text", text }] });

function argumentsOf(name: string, json = "{}"): unknown {
  try {
    return JSON.parse(json);
  } catch (cause) {
    throw new Error(`the arguments of [call] ${name} are not JSON (${messageOf(cause)})`, { cause });
  }
}

/** Turns an assistant's `[call]` and `[result]` lines into the tool parts that a widget would have kept. */
function assistantParts(text: string, messageId: string): MessagePart[] {
  const lines = text.split(/\r?\n/).map((line) => line.trim());
  const results = lines.filter((line) => line.startsWith(RESULT)).map((line) => line.slice(RESULT.length));
  return lines.flatMap((line, at): MessagePart[] => {
    if (!line || line.startsWith(RESULT)) return [];
    const [, name, json] = CALL.exec(line) ?? [];
    if (!name) return [{ type: "text", text: line }];
    const output = textOutput(results.shift()?.trim() ?? "");
    const input = argumentsOf(name, json);
    return [{ type: "tool", id: `${messageId}-${at}`, name, input, state: "done", output }];
  });
}

export const historyOf = (messages: readonly CaseMessage[]): AgentMessage[] =>
  messages.map(({ role, text, page }, at) => ({
    id: `m${at}`,
    role,
    ...(page && { page }),
    parts: role === "user" ? [{ type: "text", text }] : assistantParts(text, `m${at}`),
  }));
