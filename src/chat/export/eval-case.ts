import { record } from "../../shared/flatten-schema";
import { dayOf } from "../../shared/today";
import { outcomeOf } from "../../agent/results/outcome";
import type { AgentMessage, ToolPart } from "../../types/widget";
import { outcomeOfCall } from "../card/outcome";
import { replyStart, type ChatMessage } from "../parts";
import { callsIn, oneLine, textIn, toolsOf, type PageFacts } from "./page-facts";

/** A reply's own words must not be read back as a call or a result. */
const escaped = (text: string): string => text.replace(/^(\s*)\[(call|result)\]/gm, "$1($2)");

function historyEntry(message: AgentMessage): { role: string; text: string; page?: unknown } {
  if (message.role === "user") return { role: "user", text: textIn(message), page: message.page };
  const calls = callsIn(message).flatMap((call) => [
    `[call] ${call.name} ${JSON.stringify(call.input)}`,
    `[result] ${oneLine(outcomeOf(call, "").result)}`,
  ]);
  return { role: "assistant", text: [escaped(textIn(message)), ...calls].join("\n").trim() };
}

const label = ({ name, input }: ToolPart) => ({
  name,
  args: Object.fromEntries(Object.entries(record(input)).map(([key, value]) => [key, [value]])),
});

/**
 * The last message of a conversation as one line for `local-agent eval`. It expects the calls that the model really
 * made first, so the label of a wrong answer has to be corrected.
 */
export function toEvalCase(
  { messages }: { readonly messages: readonly ChatMessage[] },
  page: PageFacts,
): string {
  const start = replyStart(messages);
  if (start === 0) throw new TypeError("An eval case needs a conversation with a message from the person.");
  const steps = messages
    .slice(start)
    .map((step) => callsIn(step).filter((call) => outcomeOfCall(call) !== "not-run"));
  return JSON.stringify({
    instructions: page.instructions || undefined,
    today: page.today ?? dayOf(),
    messages: messages
      .slice(0, start)
      .map(historyEntry)
      .filter(({ text }) => text),
    tools: toolsOf(messages, page),
    expect: steps.find((calls) => calls.length > 0)?.map(label) ?? [],
  });
}
