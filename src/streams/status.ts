import {
  BehaviorSubject,
  defer,
  distinctUntilChanged,
  EMPTY,
  filter,
  first,
  map,
  merge,
  observeOn,
  queueScheduler,
  scan,
  Subject,
  switchMap,
  takeUntil,
  takeWhile,
  type Observable,
} from "rxjs";
import type { AdapterStatus } from "../types/widget";
import { detect } from "./detection";
import type { Engine } from "./engine";
import { DISPOSED, INITIAL, reduce, statusOf, type Event, type State } from "./state";

export interface Store {
  state(): State;
  status(): AdapterStatus;
  dispatch(event: Event): void;
  /** Starts the first detection, if it has not begun. */
  start(): void;
  /** Starts detection, and emits the first state that passes `test`. */
  when(test: (state: State) => unknown): Observable<State>;
  readonly state$: Observable<State>;
  readonly status$: Observable<AdapterStatus>;
  readonly disposed$: Observable<unknown>;
}

/** Folds every event into one state, and derives the status from it. Nothing is asked before `start`. */
export function createStore(engines: readonly Engine[]): Store {
  const events$ = new Subject<Event>();
  const states$ = new BehaviorSubject(INITIAL);
  const statuses$ = new BehaviorSubject(statusOf(INITIAL));
  const state = () => states$.getValue();
  const dispatch = (event: Event) => events$.next(event);
  // A subscriber may dispatch, and those after it would then see the two states in the wrong order.
  const state$ = states$.pipe(map(state));
  const disposed$ = state$.pipe(first(({ found }) => found?.availability === DISPOSED));

  states$
    .pipe(
      map(statusOf),
      observeOn(queueScheduler),
      filter((status) => JSON.stringify(status) !== JSON.stringify(statuses$.getValue())),
    )
    .subscribe(statuses$);

  const detected$ = state$.pipe(
    map(({ detecting }) => detecting),
    distinctUntilChanged(),
    switchMap((detecting) => (detecting ? detect(engines) : EMPTY)),
    map((found): Event => ({ type: "detected", found })),
  );
  const changed$ = state$.pipe(
    first(({ detecting }) => detecting !== undefined),
    switchMap(() => merge(...engines.map(({ changes$ }) => changes$))),
    map((): Event => ({ type: "detect" })),
  );
  merge(events$, detected$, changed$)
    .pipe(scan(reduce, INITIAL), takeUntil(disposed$))
    .subscribe({ next: (next) => states$.next(next), error: console.error });

  function start(): void {
    if (!state().found && !state().detecting) dispatch({ type: "detect" });
  }

  return {
    state,
    status: () => statuses$.getValue(),
    dispatch,
    start,
    when: (test) =>
      defer(() => {
        start();
        return state$.pipe(first((each) => Boolean(test(each))));
      }),
    state$,
    status$: statuses$.pipe(takeWhile((status) => status !== DISPOSED, true)),
    disposed$,
  };
}
