import { withLabels } from "../agent/tools/label";
import { pageMessage } from "../agent/results/page-message";
import { authorOf } from "../streams/run/parts";
import type { LocalAdapter } from "../types/adapter";
import type { AgentMessage, AgentStreamPart, MessagePart, ToolCall, ToolDescriptor } from "../types/widget";
import { LAPSED } from "./approval";
import type { CallProgress } from "./run-tool";
import { snapshot, type Tool } from "./tools";

/** The run waits until `answer` is called. Only the first answer counts. */
export interface ApprovalRequest {
  readonly type: "question";
  readonly call: ToolCall;
  readonly answer: (approved: boolean) => void;
}

/** The provider that wrote a message. Only `onDevice: true` says that the text stayed on the device. */
export interface Author {
  readonly id: string;
  readonly label: string;
  readonly onDevice?: boolean;
}

export interface ChatMessage extends AgentMessage {
  readonly provider?: Author;
  /** The tools that this message calls, and those that they name, as the page described them then. */
  readonly tools?: readonly ToolDescriptor[];
}

/** A part of a run. The start of a message names its provider, and a call or an error the tools that it is about. */
export type ReplyPart =
  | (AgentStreamPart & { readonly provider?: Author; readonly tools?: readonly ToolDescriptor[] })
  | ApprovalRequest
  | CallProgress;

export function annotated(part: AgentStreamPart, adapter: LocalAdapter, tools: readonly Tool[]): ReplyPart {
  if (part.type === "message-start")
    return { ...part, provider: authorOf(part) ?? adapter.status().provider };
  const namedIn = (text: unknown) => tools.filter(({ name }) => String(text).includes(name));
  if (part.type === "tool-error")
    return { ...part, tools: namedIn(pageMessage(part.error) ?? "").map(snapshot) };
  const tool = part.type === "tool-call" && tools.find(({ name }) => name === part.name);
  return tool ? { ...part, tools: [tool, ...namedIn(tool.description)].map(snapshot) } : part;
}

/** Of two tools with one name, the earlier counts. */
export const distinct = (tools: readonly ToolDescriptor[]): ToolDescriptor[] =>
  tools.filter((tool, at) => tools.findIndex(({ name }) => name === tool.name) === at);

/** `text` with each tool of the conversation that it names called by its title. */
export function withTitles(text: string, messages: readonly ChatMessage[]): string {
  const tools = messages.flatMap((message) => message.tools ?? []);
  return withLabels(text, (name) => tools.findLast((tool) => tool.name === name));
}

export const isLapsed = (part: MessagePart | undefined): boolean =>
  part?.type === "tool" && part.error === LAPSED;

/** Where the reply to the last user message begins. */
export const replyStart = (messages: readonly AgentMessage[]): number =>
  messages.findLastIndex(({ role }) => role === "user") + 1;

/** The loop would take a lapsed call of this reply for a declined one, and never make it again. */
export function withoutLapsed<Message extends AgentMessage>(messages: readonly Message[]): Message[] {
  const start = replyStart(messages);
  return messages.map((message, at) =>
    at >= start && message.parts.some(isLapsed)
      ? { ...message, parts: message.parts.filter((part) => !isLapsed(part)) }
      : message,
  );
}

/** The model reads a page's description where it changed. The person never sees it. */
export function withPageNotes(messages: readonly AgentMessage[]): AgentMessage[] {
  let before: unknown;
  return messages.map((message) => {
    const { page, parts } = message;
    if (typeof page !== "string" || page === before) return message;
    before = page;
    return { ...message, parts: [{ type: "text", text: page }, ...parts] };
  });
}
