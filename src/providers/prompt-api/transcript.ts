import { splitCalls } from "../../shared/call-syntax";
import { dateLine } from "../../shared/today";
import type { Opening, Prompt, ProviderMessage } from "../../types/provider";
import type { SessionMessage } from "./language-model";

const datedMessages = ({ messages, today }: Prompt) =>
  messages.map((message, at) =>
    at === 0 ? { ...message, content: dateLine(today) + message.content } : message,
  );

/** A whole prompt as the session's messages, the system message first. */
export const toTranscript = (prompt: Prompt): SessionMessage[] => [
  { role: "system", content: describeFormat(prompt) },
  ...datedMessages(prompt).map(toSessionMessage),
];

/** The API has no tool role, so a result is a user message, quoted so that it cannot pass for the user's words. */
export function toSessionMessage({ role, content, name = "the tool" }: ProviderMessage): SessionMessage {
  if (role === "user") return { role, content };
  if (role === "tool") return { role: "user", content: `Result of ${name}: ${JSON.stringify(content)}` };
  const { text, calls } = splitCalls(content);
  const responses = [
    ...(text.trim() ? [{ reply: text.trim() }] : []),
    ...calls.map((call) => ({ tool: call.name, arguments: call.arguments })),
  ];
  return { role, content: responses.map((response) => JSON.stringify(response)).join("\n") };
}

/** A constrained model can stall when its prompt never mentions the format. */
function describeFormat({ system, tools }: Opening): string {
  const reply = `${system}\n\nAnswer with one JSON object. To speak to the user: {"reply":"your words"}`;
  if (tools.length === 0) return reply;
  return [
    reply,
    'To use a tool: {"tool":"its name","arguments":{...}}',
    "Tools:",
    ...tools.map((tool) => `- ${tool.name}: ${tool.description} ${JSON.stringify(tool.parameters)}`),
  ].join("\n");
}
