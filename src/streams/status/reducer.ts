import { unavailable } from "../../shared/availability";
import { furthest } from "../../shared/progress";
import { cancel, isLocked, isPending, isPreparing, isWarm, waitsForModel } from "./callers";
import { isCached, isSameOffer, type Detected } from "./detection";
import { concludeFailure, needsDiagnosis } from "./failure";
import { nextAction } from "./next-action";
import type { Caller, JobEvent, StatusEvent, StatusState } from "./state";

/** Records what has happened, then decides what follows. The effects start and stop the jobs that the result names. */
export function reduceStatus(state: StatusState, event: StatusEvent): StatusState {
  const recorded = concludeFailure(record(state, event));
  const decided = recorded.callers.reduce(decide, recorded);
  const isAbandoned = decided.preparation && !decided.callers.some(waitsForModel);
  // A cancelled download may have left a part behind, which changes the size on offer.
  return isAbandoned ? startDetection({ ...decided, preparation: undefined }) : decided;
}

function record(state: StatusState, event: StatusEvent): StatusState {
  const { jobs, callers } = state;
  switch (event.type) {
    case "start":
      return jobs > 0 ? state : startDetection(state);
    case "detect":
      return startDetection(state);
    case "join": {
      const { id, kind } = event;
      const started = record(state, { type: kind === "detect" ? kind : "start" });
      return { ...started, callers: [...callers, { id, kind, action: "wait" }] };
    }
    case "leave": {
      const rest = { ...state, callers: callers.filter(({ id }) => id !== event.id) };
      // All `prepare()` calls stand for one download, so aborting one cancels them all.
      const isAbort = callers.some((caller) => caller.id === event.id && isPreparing(caller));
      return isAbort ? cancel(rest, isPreparing) : { ...rest, changing: state.changing && isLocked(rest) };
    }
    case "changing":
      return { ...state, changing: true, error: undefined };
    case "dispose": {
      const detected = { availability: unavailable({ code: "status.disposed" }) };
      const isWorking = (caller: Caller) => isWarm(caller) || waitsForModel(caller);
      return cancel({ jobs, callers, detected, disposed: true }, isWorking);
    }
    default:
      return recordJob(state, event);
  }
}

/** Records a job's event, unless that job was replaced or cancelled while the event was queued. */
function recordJob(state: StatusState, event: JobEvent & { job: number }): StatusState {
  const { preparation, detected } = state;
  if (event.type === "detected")
    return event.job === state.detecting ? withDetected(state, event.detected) : state;
  if (event.job !== preparation?.job) return state;
  switch (event.type) {
    case "progress": {
      const progress = furthest(preparation.progress, event.progress);
      const stage = event.stage ?? preparation.stage;
      const hasArrived = progress === 1 || stage === "starting";
      const detectedAtEnd = preparation.detectedAtEnd ?? (hasArrived ? detected : undefined);
      return { ...state, preparation: { ...preparation, progress, stage, detectedAtEnd } };
    }
    case "prepared": {
      // This also drops a detection under way, which asked too early and would offer the download again.
      const ready = withDetected(state, { port: preparation.port, availability: { state: "available" } });
      return { ...ready, preparation: undefined, error: undefined };
    }
    case "failed": {
      const failed = { ...preparation, failure: event.failure };
      return { ...(needsDiagnosis(failed) ? startDetection(state) : state), preparation: failed };
    }
  }
}

/** Gives one caller its next action. Callers are served in order, so each sees what those before it have begun. */
function decide(state: StatusState, _: Caller, index: number): StatusState {
  const caller = state.callers[index];
  if (!caller || !isPending(caller)) return state;
  const action = nextAction(state, caller);
  const next = {
    ...state,
    callers: state.callers.map((each) => (each === caller ? { ...each, action } : each)),
  };
  if (action === "await-model") return startPreparation(next);
  return caller.kind === "change" && action === "proceed" ? cancel(next, isWarm) : next;
}

const startDetection = (state: StatusState): StatusState =>
  state.disposed ? state : { ...state, jobs: state.jobs + 1, detecting: state.jobs + 1 };

function startPreparation(state: StatusState): StatusState {
  const { preparation, detected } = state;
  if (preparation || !detected?.port) return state;
  const job = state.jobs + 1;
  const kind = isCached(detected) ? "loading" : "downloading";
  return { ...state, jobs: job, preparation: { job, port: detected.port, kind, progress: 0 } };
}

function withDetected(state: StatusState, detected: Detected): StatusState {
  const error = isSameOffer(state.detected, detected) ? state.error : undefined;
  return { ...state, detected, error, detecting: undefined };
}
