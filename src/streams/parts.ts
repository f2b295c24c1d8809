import type { AgentStreamPart } from "../types/widget";

/** `crypto.randomUUID` is missing on plain HTTP, and an id only has to differ from those of a restored chat. */
export const newId = (kind: string): string => `${kind}-${Math.random().toString(36).slice(2)}`;

export const isMidRun = ({ type }: AgentStreamPart): boolean => type !== "finish" && type !== "error";

/** Ends a run in the library's own words. No model wrote them, so they belong to no step. */
export function sayAndFinish(delta: string, reason: "stop" | "max-steps"): AgentStreamPart[] {
  const messageId = newId("message");
  return [
    { type: "message-start", messageId },
    { type: "text-delta", messageId, delta },
    { type: "finish", reason },
  ];
}
