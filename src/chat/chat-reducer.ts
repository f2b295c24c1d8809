import { errorText, outcomeOf } from "../agent/results/outcome";
import type { AgentMessage, MessagePart, ToolCall, ToolPart } from "../types/widget";
import { distinct, withoutLapsed, type ChatMessage, type ReplyPart } from "./parts";

export interface ChatState {
  /** Each step of a reply is a message of its own. A message keeps its identity until it changes. */
  readonly messages: readonly ChatMessage[];
  /** True from `send` or `retry` to the reply's end, the wait for approval included. */
  readonly running: boolean;
  /** The call that waits for the person. */
  readonly approval?: ToolCall;
  /** The call that has filled in a form, which the person must now submit. */
  readonly awaitsSubmit?: ToolCall;
  /** True from restoring a reply that was cut off to that reply's next call, or its end. */
  readonly resuming?: boolean;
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
export function rewound(all: ChatState["messages"]): ChatState["messages"] {
  const messages = withoutLapsed(all);
  const stands = ({ role, parts }: AgentMessage) => role === "user" || parts.at(-1)?.type === "tool";
  return messages.slice(0, messages.findLastIndex(stands) + 1);
}

function withText(parts: Parts, delta: string): Parts {
  const last = parts.at(-1);
  if (last?.type !== "text") return [...parts, { type: "text", text: delta }];
  return parts.with(-1, { type: "text", text: last.text + delta });
}

function editReply(chat: ChatState, edit: (reply: ChatMessage) => Partial<ChatMessage>): ChatState {
  const last = chat.messages.at(-1);
  if (last?.role !== "assistant") return chat;
  return { ...chat, messages: chat.messages.with(-1, { ...last, ...edit(last) }) };
}

/** Calls are announced one at a time, so only the last part can be an open call. */
function openCall({ messages }: ChatState): ToolPart | undefined {
  const call = messages.at(-1)?.parts.at(-1);
  return call?.type === "tool" && (call.state === "running" || call.state === "awaiting-confirmation")
    ? call
    : undefined;
}

function editOpenCall(chat: ChatState, edit: (call: ToolPart) => Partial<ToolPart>): ChatState {
  const call = openCall(chat);
  if (!call) return chat;
  return editReply(chat, ({ parts }) => ({ parts: parts.with(-1, { ...call, ...edit(call) }) }));
}

/** What the model is told of a call that never got its answer. */
export const unanswered = (call: ToolPart): string => outcomeOf(call, "").result;

/** A call of a reply that has ended. One that was running keeps what its tool had already returned. */
export function closedCall(call: ToolPart): ToolPart {
  if (call.state === "awaiting-confirmation") return { ...call, state: "cancelled" };
  if (call.state !== "running") return call;
  if (call.output && !call.output.isError) return { ...call, state: "done" };
  const error = call.output ? errorText(call.output) : unanswered(call);
  return { ...call, state: "error", error, output: undefined };
}

const closed = (chat: ChatState): ChatState["messages"] =>
  editOpenCall(chat, (call) =>
    chat.awaitsSubmit && !call.output ? { state: "cancelled" } : closedCall(call),
  ).messages;

const answered = (chat: ChatState, outcome: Partial<ToolPart>): ChatState => ({
  messages: editOpenCall(chat, () => outcome).messages,
  running: chat.running,
});

export function reduceChat(chat: ChatState, event: ChatEvent): ChatState {
  switch (event.type) {
    case "clear":
      return NO_CONVERSATION;
    case "send":
      return { messages: [...closed(chat), event.message], running: true };
    case "retry":
      return { messages: rewound(chat.messages), running: true };
    case "message-start": {
      const { messageId: id, provider } = event;
      const message = { id, role: "assistant", parts: [], ...(provider && { provider }) } as const;
      return { ...chat, messages: [...chat.messages, message] };
    }
    case "text-delta":
      return editReply(chat, ({ parts }) => ({ parts: withText(parts, event.delta) }));
    case "tool-call": {
      const { id, name, input, tools = [] } = event;
      return editReply({ ...chat, resuming: undefined }, (reply) => ({
        parts: [...reply.parts, { type: "tool", id, name, input, state: "running" }],
        tools: distinct([...tools, ...(reply.tools ?? [])]),
      }));
    }
    case "question":
      return { ...editOpenCall(chat, () => ({ state: "awaiting-confirmation" })), approval: event.call };
    case "answer": {
      const state = event.approved ? "running" : "cancelled";
      return { ...editOpenCall(chat, () => ({ state })), approval: undefined };
    }
    case "form":
      return { ...chat, awaitsSubmit: event.awaitsSubmit };
    case "output":
      return event.output === openCall(chat)?.output
        ? chat
        : editOpenCall(chat, () => ({ output: event.output }));
    case "tool-result":
      return answered(chat, { state: "done", output: event.output });
    case "tool-error": {
      const named = editReply(chat, ({ tools = [] }) => ({
        tools: distinct([...tools, ...(event.tools ?? [])]),
      }));
      return answered(named, { state: "error", error: event.error, output: undefined });
    }
    case "finish":
      return chat.running ? { messages: closed(chat), running: false } : chat;
    case "error":
      return { messages: closed(chat), running: false, error: event.error };
    default:
      return chat;
  }
}
