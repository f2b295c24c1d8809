import type { ProviderMessage } from "../types/provider";
import type { AgentMessage } from "../types/widget";
import { excerpt } from "./text/excerpt";
import { writeCall } from "../shared/call-syntax";
import { proseOf } from "./replies/output-parser";
import { outcomeOf, type Outcome } from "./results/outcome";

/** One generation: what the model said, and what came of its calls. */
export interface Step {
  readonly text: string;
  readonly calls: readonly Outcome[];
  /** It also began a call that could not be read. */
  readonly garbled?: boolean;
}

/** A user message and all that answered it. */
export interface Turn {
  readonly id: string;
  /** Every text part, notes about the page included. */
  readonly content: string;
  /** The last text part, which the person typed. */
  readonly typed: string;
  readonly steps: readonly Step[];
}

export interface Conversation {
  readonly past: readonly Turn[];
  readonly current: Turn;
  /** The widget has begun to forget old messages, so the first turn here will be gone next time. */
  readonly sliding: boolean;
}

const WIDGET_WINDOW = 60;

/** The user message for a history that was cut after its last one, since chat templates need one. */
const LOST_REQUEST = { id: "", content: "Continue.", typed: "" };

function stepsOf({ parts }: AgentMessage, request: string): Step[] {
  const steps: { text: string; calls: Outcome[] }[] = [];
  for (const part of parts) {
    let step = steps.at(-1);
    if (!step || (part.type === "text" && step.calls.length > 0))
      steps.push((step = { text: "", calls: [] }));
    if (part.type === "text") step.text += step.text ? `\n${part.text}` : part.text;
    if (part.type === "tool") step.calls.push(outcomeOf(part, request));
  }
  return steps
    .map(({ text, calls }) => ({ text: proseOf(text), calls }))
    .filter(({ text, calls }) => text || calls.length > 0);
}

export function readConversation(messages: readonly AgentMessage[]): Conversation {
  let turn = { ...LOST_REQUEST, steps: [] as Step[] };
  const turns: Turn[] = [];
  for (const message of messages) {
    if (message.role === "assistant") turn.steps.push(...stepsOf(message, turn.typed));
    if (message.role !== "user") continue;
    const texts = message.parts.flatMap((part) => (part.type === "text" ? [part.text] : []));
    turns.push(
      (turn = { id: message.id, content: texts.join("\n\n"), typed: texts.at(-1) ?? "", steps: [] }),
    );
  }
  // On Retry the calls stand, but an answer that broke off is written afresh.
  const steps = turn.steps.slice(0, turn.steps.findLastIndex(({ calls }) => calls.length > 0) + 1);
  return { past: turns.slice(0, -1), current: { ...turn, steps }, sliding: messages.length >= WIDGET_WINDOW };
}

export const withStep = (conversation: Conversation, step: Step): Conversation => ({
  ...conversation,
  current: {
    ...conversation.current,
    steps: [...conversation.current.steps, { ...step, text: step.text.trim() }],
  },
});

export const callsOf = (turn: Turn | undefined): Outcome[] => turn?.steps.flatMap(({ calls }) => calls) ?? [];

/** A turn as a provider reads it, with no result longer than `resultChars`. */
export const messagesOf = (turn: Turn, resultChars: number): ProviderMessage[] => [
  { role: "user", content: turn.content, ...(turn.typed.includes("\n\n") && { typed: turn.typed }) },
  ...turn.steps.flatMap(({ text, calls }): ProviderMessage[] => [
    { role: "assistant", content: text + calls.map(writeCall).join("") },
    ...calls.map(({ name, result }) => ({
      role: "tool" as const,
      name,
      content: excerpt(result, turn.typed, resultChars),
    })),
  ]),
];
