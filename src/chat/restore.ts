import { list } from "../shared/flatten-schema";
import { isRecord } from "../shared/errors";
import { toOutput } from "../agent/results/tool-output";
import { resultText } from "../agent/results/result-text";
import { word, type Wording } from "../shared/wording";
import type { MessagePart, ToolDescriptor, ToolPart } from "../types/widget";
import { LAPSED } from "./approval";
import { closedCall, NO_CONVERSATION, rewound, type ChatState } from "./chat-reducer";
import { arrived, DEPARTED } from "./navigation";
import { isLapsed, replyStart, type Author, type ChatMessage } from "./parts";

const STATES: readonly unknown[] = ["running", "awaiting-confirmation", "done", "error", "cancelled"];
/** The loop counts steps afresh on each page, so a model that wandered from page to page would never stop. */
const MOST_STEPS = 12;

const isText = (value: unknown) => typeof value === "string";

/** Plain data of the chat's own, whether `saved` is JSON text or a framework's live state. */
function parse(saved: unknown): Record<string, unknown> {
  try {
    const data: unknown = JSON.parse(JSON.stringify(isText(saved) ? JSON.parse(saved) : saved));
    return isRecord(data) ? data : { messages: data };
  } catch {
    return {};
  }
}

function readPart(part: unknown, awaitsSubmit: unknown): MessagePart | undefined {
  if (!isRecord(part)) return undefined;
  const { type, text, id, name, input, state, output, error } = part;
  if (type === "text" || type === "reasoning") return isText(text) ? { type, text } : undefined;
  if (type !== "tool" || !isText(id) || !isText(name) || !STATES.includes(state)) return undefined;
  const call = { type, id, name, input: isRecord(input) ? input : {} } as const;
  // The page that a card or a filled form was about is gone.
  if (state === "awaiting-confirmation" || (isRecord(awaitsSubmit) && awaitsSubmit.id === id))
    return { ...call, state: "error", error: LAPSED };
  return closedCall({
    ...call,
    state: state as ToolPart["state"],
    ...(output != null && {
      output: resultText(output) === resultText(DEPARTED) ? arrived() : toOutput(output, undefined, input),
    }),
    ...(isText(error) && { error }),
  });
}

const isAuthor = (value: unknown): value is Author =>
  isRecord(value) && isText(value.id) && isText(value.label);
const isTool = (value: unknown): value is ToolDescriptor => isRecord(value) && isText(value.name);

function readMessage(message: unknown, awaitsSubmit: unknown): ChatMessage | undefined {
  if (!isRecord(message) || !Array.isArray(message.parts)) return undefined;
  const { id, role, page, provider, tools } = message;
  if (!isText(id) || (role !== "user" && role !== "assistant")) return undefined;
  return {
    id,
    role,
    parts: message.parts.flatMap((part) => readPart(part, awaitsSubmit) ?? []),
    ...(isText(page) && { page }),
    ...(isAuthor(provider) && { provider }),
    ...(Array.isArray(tools) && { tools: tools.filter(isTool) }),
  };
}

const partsIn = (messages: readonly unknown[]): number =>
  messages.flatMap((message) => (isRecord(message) ? list(message.parts) : [])).length;

/**
 * The state that a chat starts in, from whatever a view saved. It is `running` only where a call may have led to this
 * page. After any other cut, "this" may now mean something else, so it is for the person to retry.
 */
export function restored(saved: unknown, wording?: Wording): ChatState {
  const { messages: given, running, resuming, awaitsSubmit, error } = parse(saved);
  const messages = list(given).flatMap((message) => readMessage(message, awaitsSubmit) ?? []);
  if (messages.length === 0) return NO_CONVERSATION;
  if (running !== true) return { messages, running: false, ...(isText(error) && { error }) };

  const start = replyStart(messages);
  const calls = messages.slice(start).flatMap(({ parts }) => parts.filter(({ type }) => type === "tool"));
  const lapsed = isLapsed(calls.at(-1));
  // A part that was unreadable may have been a call, which the model would then make again.
  const isWhole = messages.length === list(given).length && partsIn(messages) === partsIn(list(given));
  // An earlier attempt to resume that got nowhere may have crashed the tab, and would do so on every visit.
  const mayGoOn = isWhole && !resuming && start > 0 && messages.length - start < MOST_STEPS;
  if (mayGoOn && calls.length > 0 && !lapsed)
    return { messages: rewound(messages), running: true, resuming: true };
  return {
    messages,
    running: false,
    error: word({ code: lapsed ? "chat.changed" : "chat.interrupted" }, wording),
  };
}
