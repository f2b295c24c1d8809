import {
  catchError,
  distinctUntilChanged,
  EMPTY,
  endWith,
  map,
  merge,
  of,
  switchMap,
  type Observable,
} from "rxjs";
import { WordedError } from "../../shared/wording";
import { causeOf } from "../../shared/wording/cause";
import { load, type ProviderPort } from "../provider-port";
import { detect } from "./detection";
import type { JobEvent, Preparation, StatusEvent, StatusState } from "./state";

/** Runs the job that the state names, and cancels it when the state names another or none. */
const runJobs = (
  state$: Observable<StatusState>,
  jobOf: (state: StatusState) => number | undefined,
  run: (state: StatusState) => Observable<JobEvent>,
): Observable<StatusEvent> =>
  state$.pipe(
    distinctUntilChanged(Object.is, jobOf),
    switchMap((state) => {
      const job = jobOf(state);
      return job ? run(state).pipe(map((event) => ({ ...event, job }))) : EMPTY;
    }),
  );

const prepareModel = ({ port, kind }: Preparation): Observable<JobEvent> =>
  (kind === "loading" ? load(port) : port.download$).pipe(
    endWith({ progress: 1 }),
    map((progress): JobEvent => ({ type: "progress", ...progress })),
    endWith<JobEvent, [JobEvent]>({ type: "prepared" }),
    catchError((cause: unknown) => {
      const error = new WordedError(
        { code: "status.load-failed", values: { cause: causeOf(cause) } },
        { cause },
      );
      return of<JobEvent>({
        type: "failed",
        failure: { error, broken: port.provider.broken ? port : undefined },
      });
    }),
  );

/** All the work that the state asks for, as the events that come of it. Nothing here decides, and nothing errors. */
export function effects(
  state$: Observable<StatusState>,
  ports: readonly ProviderPort[],
): Observable<StatusEvent> {
  const detections$ = runJobs(
    state$,
    ({ detecting }) => detecting,
    () => detect(ports).pipe(map((detected) => ({ type: "detected", detected }))),
  );
  const preparations$ = runJobs(
    state$,
    ({ preparation }) => preparation?.job,
    ({ preparation }) => (preparation ? prepareModel(preparation) : EMPTY),
  );
  const outsideChanges$ = state$.pipe(
    map(({ jobs, disposed }) => jobs > 0 && !disposed),
    distinctUntilChanged(),
    switchMap((isActive) => (isActive ? merge(...ports.map(({ changes$ }) => changes$)) : EMPTY)),
    map((): StatusEvent => ({ type: "detect" })),
  );
  return merge(detections$, preparations$, outsideChanges$);
}
