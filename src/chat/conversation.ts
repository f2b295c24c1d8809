import { outcomeOf } from "../agent/results";
import type { AgentMessage, MessagePart, ToolCall, ToolPart } from "../types/widget";
import type { ReplyPart } from "./reply";

export interface ChatState {
  /** Each step of a reply is a message of its own. A message keeps its identity until it changes. */
  readonly messages: readonly AgentMessage[];
  /** True from `send` or `retry` to the reply's end, the wait for approval included. */
  readonly running: boolean;
  /** The call that waits for the person. */
  readonly approval?: ToolCall;
  /** Why the last reply failed. */
  readonly error?: string;
}

export type ChatEvent =
  | ReplyPart
  | { type: "send"; message: AgentMessage }
  | { type: "retry" }
  | { type: "clear" }
  | { type: "answer"; approved: boolean };

type Parts = readonly MessagePart[];

export const NO_CONVERSATION: ChatState = { messages: [], running: false };

/** A retry carries on from the last call's result, so only the text after it is thrown away. */
function rewound(messages: ChatState["messages"]): ChatState["messages"] {
  const stands = ({ role, parts }: AgentMessage) => role === "user" || parts.at(-1)?.type === "tool";
  return messages.slice(0, messages.findLastIndex(stands) + 1);
}

function withText(parts: Parts, delta: string): Parts {
  const last = parts.at(-1);
  if (last?.type !== "text") return [...parts, { type: "text", text: delta }];
  return parts.with(-1, { type: "text", text: last.text + delta });
}

function editReply(chat: ChatState, edit: (parts: Parts) => Parts): ChatState {
  const last = chat.messages.at(-1);
  if (last?.role !== "assistant") return chat;
  return { ...chat, messages: chat.messages.with(-1, { ...last, parts: edit(last.parts) }) };
}

/** Calls are announced one at a time, so only the last part can be an open call. */
function editOpenCall(chat: ChatState, edit: (call: ToolPart) => Partial<ToolPart>): ChatState {
  const call = chat.messages.at(-1)?.parts.at(-1);
  if (call?.type !== "tool" || (call.state !== "running" && call.state !== "awaiting-confirmation"))
    return chat;
  return editReply(chat, (parts) => parts.with(-1, { ...call, ...edit(call) }));
}

/** What the model is told of a call that never got its answer. */
export const unanswered = (call: ToolPart): string => outcomeOf(call, "").result;

const closed = (chat: ChatState): ChatState["messages"] =>
  editOpenCall(chat, (call) =>
    call.state === "running" ? { state: "error", error: unanswered(call) } : { state: "cancelled" },
  ).messages;

export function reduce(chat: ChatState, event: ChatEvent): ChatState {
  switch (event.type) {
    case "clear":
      return NO_CONVERSATION;
    case "send":
      return { messages: [...closed(chat), event.message], running: true };
    case "retry":
      return { messages: rewound(chat.messages), running: true };
    case "message-start":
      return { ...chat, messages: [...chat.messages, { id: event.messageId, role: "assistant", parts: [] }] };
    case "text-delta":
      return editReply(chat, (parts) => withText(parts, event.delta));
    case "tool-call": {
      const { id, name, input } = event;
      return editReply(chat, (parts) => [...parts, { type: "tool", id, name, input, state: "running" }]);
    }
    case "question":
      return { ...editOpenCall(chat, () => ({ state: "awaiting-confirmation" })), approval: event.call };
    case "answer": {
      const state = event.approved ? "running" : "cancelled";
      return { ...editOpenCall(chat, () => ({ state })), approval: undefined };
    }
    case "tool-result":
      return editOpenCall(chat, () => ({ state: "done", output: event.output }));
    case "tool-error":
      return editOpenCall(chat, () => ({ state: "error", error: event.error }));
    case "finish":
      return chat.running ? { messages: closed(chat), running: false } : chat;
    case "error":
      return { messages: closed(chat), running: false, error: event.error };
    default:
      return chat;
  }
}
