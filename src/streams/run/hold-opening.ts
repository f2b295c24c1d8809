import { concatMap, type MonoTypeOperatorFunction } from "rxjs";
import { partEvents, type RunEvent } from "./events";

/** Opens a step and its message only with their first part, so a provider that fails to start leaves no empty bubble (A14). */
export function holdOpening(step: number, messageId: string): MonoTypeOperatorFunction<RunEvent> {
  const opening = partEvents({ type: "step-start", step }, { type: "message-start", messageId });
  return concatMap((event, index) => (index === 0 && event.type === "part" ? [...opening, event] : [event]));
}
