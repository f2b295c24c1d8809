import type { AgentMessage, AgentStreamPart, MessagePart, ToolPart } from "@webmcp-agents/local-agent";

export interface Conversation {
  readonly messages: readonly AgentMessage[];
  readonly running: boolean;
  readonly error?: string;
}

export type ChatEvent =
  | AgentStreamPart
  | { type: "send"; message: AgentMessage }
  | { type: "retry" }
  | { type: "clear" }
  | { type: "tool-state"; id: string; state: ToolPart["state"] };

export const NO_CONVERSATION: Conversation = { messages: [], running: false };

export function reduce(chat: Conversation, event: ChatEvent): Conversation {
  switch (event.type) {
    case "clear":
      return NO_CONVERSATION;
    case "send":
      return { messages: [...chat.messages, event.message], running: true };
    case "retry":
      return { messages: editReply(chat, withoutLastText).messages.filter(hasParts), running: true };
    case "message-start":
      return { ...chat, messages: [...chat.messages, { id: event.messageId, role: "assistant", parts: [] }] };
    case "text-delta":
      return editReply(chat, (parts) => withText(parts, event.delta));
    case "tool-call": {
      const { id, name, input } = event;
      return editReply(chat, (parts) => [...parts, { type: "tool", id, name, input, state: "running" }]);
    }
    case "tool-state":
      return editOpenCalls(chat, { state: event.state }, event.id);
    case "tool-result":
      return editOpenCalls(chat, { state: "done", output: event.output }, event.id);
    case "tool-error":
      return editOpenCalls(chat, { state: "error", error: event.error }, event.id);
    case "finish":
      return end(chat);
    case "error":
      return end(chat, event.error);
    default:
      return chat;
  }
}

type Parts = readonly MessagePart[];

const hasParts = ({ parts }: AgentMessage) => parts.length > 0;

/** A retry carries on from the last call's result, so only half-written text is thrown away. */
const withoutLastText = (parts: Parts) => (parts.at(-1)?.type === "text" ? parts.slice(0, -1) : parts);

function withText(parts: Parts, delta: string): Parts {
  const last = parts.at(-1);
  return [
    ...withoutLastText(parts),
    { type: "text", text: (last?.type === "text" ? last.text : "") + delta },
  ];
}

function editReply(chat: Conversation, edit: (parts: Parts) => Parts): Conversation {
  const last = chat.messages.at(-1);
  if (last?.role !== "assistant") return chat;
  return { ...chat, messages: chat.messages.with(-1, { ...last, parts: edit(last.parts) }) };
}

function editOpenCalls(chat: Conversation, change: Partial<ToolPart>, id?: string): Conversation {
  const isOpen = ({ state }: ToolPart) => state === "running" || state === "awaiting-confirmation";
  return editReply(chat, (parts) =>
    parts.map((part) =>
      part.type === "tool" && isOpen(part) && part.id === (id ?? part.id) ? { ...part, ...change } : part,
    ),
  );
}

const end = (chat: Conversation, error?: string): Conversation => ({
  messages: editOpenCalls(chat, { state: "cancelled" }).messages,
  running: false,
  error,
});
