import { concat, endWith, ignoreElements, map, of, switchMap, take, tap, type Observable } from "rxjs";
import { errorWithCode } from "../../shared/error-text";
import { deadline } from "../../shared/operators/deadline";
import { word, WordedError } from "../../shared/wording";
import { brokenReply } from "../broken-reply";
import type { ProviderPort } from "../provider-port";
import type { Acquired, ProviderSource } from "../provider-source";
import { isCached } from "./detection";
import { describeState } from "./public-status";
import type { StatusState } from "./state";
import type { Decision, StatusStore } from "./status-store";

/** What the adapter can ask of the model. Each member joins the store's callers, and acts on the decision. */
export interface Lifecycle extends ProviderSource {
  /** Gets the model ready. Subscribers share one download, and any of them cancels it by leaving. */
  readonly prepare$: Observable<never>;
  /** Counts as a reply under way for as long as it is subscribed. */
  readonly replying$: Observable<never>;
  /** Runs `work` on the model, if that is loaded or stored. A change of model cancels it. */
  warm(work: (port: ProviderPort) => Observable<never>): Observable<never>;
  /** Runs the work that `plan` returns while no one else has the model, then detects again. */
  change(plan: (state: StatusState) => Observable<unknown>): Observable<never>;
}

const CHANGE_TIMEOUT_MS = 60_000;

const grantedPort = ({ action, state }: Decision) =>
  action === "proceed" ? state.detected?.port : undefined;

function toAcquired(decision: Decision, brokeInRun?: ProviderPort): Acquired {
  const { state, failure } = decision;
  const port = grantedPort(decision);
  if (port) return { type: "port", port };
  const broken = failure?.broken ?? brokeInRun;
  if (broken) {
    const canDownload = describeState(state).state === "needs-download";
    return { type: "no-fallback", reply: brokenReply(broken.provider, canDownload) };
  }
  const loadError = isCached(state.detected) ? state.error : undefined;
  throw failure?.error ?? new WordedError(loadError ?? { code: "status.not-ready" });
}

function throwIfRefused({ action, failure, state }: Decision): void {
  const availability = state.detected?.availability;
  if (action !== "refuse") return;
  if (failure) throw failure.error;
  if (availability?.state !== "unavailable") return;
  throw availability.sentence ? new WordedError(availability.sentence) : new Error(availability.reason);
}

export function createLifecycle({ join, dispatch, wording }: StatusStore): Lifecycle {
  /** Stays among the callers until the work that follows from the decision has emitted. */
  const holding = (kind: Decision["kind"], work: (decision: Decision) => Observable<unknown>) =>
    join(kind).pipe(switchMap(work), take(1), ignoreElements());

  return {
    acquire: (broken) =>
      join("step").pipe(
        take(1),
        map((decision) => toAcquired(decision, broken)),
      ),
    recheck: () => dispatch({ type: "detect" }),
    prepare$: join("prepare").pipe(take(1), tap(throwIfRefused), ignoreElements()),
    replying$: join("reply").pipe(ignoreElements()),
    warm: (work) =>
      holding("warm", (decision) => {
        const port = grantedPort(decision);
        return port ? work(port).pipe(endWith("done")) : of("skipped");
      }),
    change: (plan) =>
      holding("change", ({ action, state }) => {
        if (action === "refuse")
          throw new Error(errorWithCode("busy", word({ code: "status.busy" }, wording())));
        // `plan` throws for an unknown model, which must leave the status as it is.
        const work$ = plan(state).pipe(deadline(CHANGE_TIMEOUT_MS), ignoreElements());
        dispatch({ type: "changing" });
        return concat(work$, join("detect"));
      }),
  };
}
