import { pageMessage } from "../../agent/results/page-message";
import { errorText, outcomeOf } from "../../agent/results/outcome";
import type { ToolPart } from "../../types/widget";
import { isLapsed, withTitles, type ChatMessage } from "../parts";

/** `unknown`: it may have taken effect. `not-run`: a guard held it back, or its approval lapsed. */
export type CallOutcome = "waiting" | "running" | "done" | "failed" | "unknown" | "declined" | "not-run";

/** What really came of a call, whatever the model says of it. */
export function outcomeOfCall(part: ToolPart): CallOutcome {
  if (part.state === "awaiting-confirmation") return "waiting";
  if (part.state === "running") return "running";
  if (isLapsed(part)) return "not-run";
  const { state } = outcomeOf(part, "");
  if (state === "cancelled") return "declined";
  return state === "done" || state === "failed" || state === "unknown" ? state : "not-run";
}

/** What the page itself said of a call that failed. The words of a guard are for the model alone. */
export function failureText(
  part: ToolPart,
  state?: { readonly messages: readonly ChatMessage[] },
): string | undefined {
  const said =
    outcomeOfCall(part) === "failed" ? pageMessage(part.error ?? errorText(part.output)) : undefined;
  return said && withTitles(said, state?.messages ?? []);
}
