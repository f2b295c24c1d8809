import { concatMap, type MonoTypeOperatorFunction } from "rxjs";
import type { AgentStreamPart } from "../../types/widget";
import { partEvents, type RunEvent } from "./events";

/** Opens a step and its message only with their first part, so a provider that fails to start leaves no empty bubble (rule A14, docs/contributing.md). */
export function delayStepStart(
  step: number,
  messageStart: AgentStreamPart,
): MonoTypeOperatorFunction<RunEvent> {
  const starts = partEvents({ type: "step-start", step }, messageStart);
  return concatMap((event, index) => (index === 0 && event.type === "part" ? [...starts, event] : [event]));
}
