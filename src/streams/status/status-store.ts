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
import { currentWording, type Wording } from "../../shared/wording";
import type { LocalStatus } from "../../types/status";
import { detect } from "./detection";
import type { ProviderPort } from "../provider-port";
import { choicesOf, hideAdditions, statusOf } from "./public-status";
import { INITIAL, isDisposed, reduce, type Event, type State } from "./reducer";

export interface StatusStore {
  state(): State;
  status(): LocalStatus;
  /** The adapter's `wording`, as it is now. */
  wording(): Wording | undefined;
  dispatch(event: Event): void;
  /** Starts the first detection, if it has not begun. */
  start(): void;
  /** Starts detection, and emits the first state that passes `test`. */
  when(test: (state: State) => unknown): Observable<State>;
  readonly state$: Observable<State>;
  readonly status$: Observable<LocalStatus>;
  readonly disposed$: Observable<unknown>;
}

/** A page's or a provider's function that throws must not end the status. */
function orNothing<T>(read: () => T): T | undefined {
  try {
    return read();
  } catch (error) {
    console.error(error);
    return undefined;
  }
}

/** Folds every event into one state, and derives the status from it. Nothing is asked before `start`. */
export function createStatusStore(
  engines: readonly ProviderPort[],
  given?: Parameters<typeof currentWording>[0],
): StatusStore {
  const wording = () => orNothing(() => currentWording(given));
  const events$ = new Subject<Event>();
  const states$ = new BehaviorSubject(INITIAL);
  const views$ = new BehaviorSubject(viewOf(INITIAL));
  const state = () => states$.getValue();
  const dispatch = (event: Event) => events$.next(event);
  // A subscriber may dispatch, and those after it would then see the two states in the wrong order.
  const state$ = states$.pipe(map(state));
  const disposed$ = state$.pipe(first((each) => isDisposed(each)));

  /** `key` holds the models too, so that subscribers hear of a change in the picker. */
  function viewOf(each: State) {
    const status = statusOf(each, wording());
    const key = JSON.stringify([status, orNothing(() => choicesOf(each))]);
    const providers = (each.found?.engine ? [each.found.engine] : engines).map(({ provider }) => provider);
    return { key, status: hideAdditions(status, providers), isLast: isDisposed(each) };
  }

  states$
    .pipe(
      map(viewOf),
      observeOn(queueScheduler),
      filter(({ key }) => key !== views$.getValue().key),
    )
    .subscribe(views$);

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
    status: () => views$.getValue().status,
    wording,
    dispatch,
    start,
    when: (test) =>
      defer(() => {
        start();
        return state$.pipe(first((each) => Boolean(test(each))));
      }),
    state$,
    status$: views$.pipe(
      takeWhile(({ isLast }) => !isLast, true),
      map(({ status }) => status),
    ),
    disposed$,
  };
}
