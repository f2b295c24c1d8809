import { isBusy, isLocked } from "./callers";
import { isCached, isInterrupted, isReady } from "./detection";
import type { Action, Caller, StatusState } from "./state";

/** Only `prepare()` may start a download, and only one: the visitor agreed to the offer that they saw. */
function forPrepare(state: StatusState, { failure }: Caller): Action {
  const { detected, preparation, error } = state;
  // After a failure, another provider may be ready, and then there is nothing to report.
  if (failure) return !error && isReady(detected) ? "proceed" : "refuse";
  // A repeated detection is not waited for, because the click's user activation would expire.
  if (!detected || isLocked(state)) return "wait";
  if (preparation) return "await-model";
  if (detected.availability.state === "unavailable") return "refuse";
  return detected.availability.state === "available" ? "proceed" : "await-model";
}

/** A step or a warm-up needs a loaded model. It may load a stored one, and never downloads. */
function forGeneration(state: StatusState, { kind }: Caller): Action {
  const { detected, detecting, preparation, error } = state;
  // A model that may have killed the page is loaded only for a message.
  const mayLoad = kind === "step" || !isInterrupted(detected);
  if (preparation?.kind === "loading" && mayLoad) return "await-model";
  if (detecting || isLocked(state)) return "wait";
  if (preparation || error || !mayLoad || !isReady(detected)) return "refuse";
  return isCached(detected) ? "await-model" : "proceed";
}

/** What a pending caller should do, as things stand. */
export function nextAction(state: StatusState, caller: Caller): Action {
  switch (caller.kind) {
    case "reply":
      return "proceed";
    case "step":
    case "warm":
      return forGeneration(state, caller);
    case "prepare":
      return forPrepare(state, caller);
    case "change":
      if (!state.detected || isLocked(state)) return "wait";
      return isBusy(state) ? "refuse" : "proceed";
    case "detect":
      return state.detecting ? "wait" : "proceed";
  }
}
