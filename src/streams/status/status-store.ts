import {
  BehaviorSubject,
  distinctUntilKeyChanged,
  first,
  map,
  merge,
  mergeMap,
  Observable,
  observeOn,
  queueScheduler,
  scan,
  Subject,
  takeWhile,
} from "rxjs";
import { currentWording } from "../../shared/wording";
import type { RunOptions } from "../../types/options";
import type { ProviderPort } from "../provider-port";
import { isPending } from "./callers";
import { effects } from "./effects";
import { choicesOf, hideAdditions, statusOf } from "./public-status";
import { reduceStatus } from "./reducer";
import { INITIAL, type Caller, type StatusEvent, type StatusState } from "./state";

export type StatusStore = ReturnType<typeof createStatusStore>;

/** A caller whose action is final, and the state in which it became so. */
export type Decision = Caller & { readonly state: StatusState };

/** A page's or a provider's function that throws must not end the status. */
function orNothing<T>(read: () => T): T | undefined {
  try {
    return read();
  } catch (error) {
    console.error(error);
    return undefined;
  }
}

/** Folds the adapter's events and the effects' into one state, and derives the status from it. */
export function createStatusStore(ports: readonly ProviderPort[], wordingOption?: RunOptions["wording"]) {
  const wording = () => orNothing(() => currentWording(wordingOption));
  const events$ = new Subject<StatusEvent>();
  const state$ = new BehaviorSubject(INITIAL);
  const view$ = new BehaviorSubject(viewOf(INITIAL));
  const dispatch = (event: StatusEvent) => events$.next(event);
  let lastCallerId = 0;

  /** `key` includes the list of models, so that subscribers also hear when only that changes. */
  function viewOf(state: StatusState) {
    const status = orNothing(() => statusOf(state, wording())) ?? statusOf(state);
    const key = JSON.stringify([status, orNothing(() => choicesOf(state))]);
    return { status: hideAdditions(status, state, ports), key, disposed: state.disposed };
  }

  state$.pipe(map(viewOf), distinctUntilKeyChanged("key")).subscribe(view$);
  merge(events$, effects(state$, ports))
    .pipe(
      // An event that a subscriber or an effect causes waits here until all have seen the current state.
      observeOn(queueScheduler),
      scan(reduceStatus, INITIAL),
    )
    .subscribe(state$);

  /** Counts as a caller for as long as it is subscribed. Emits the reducer's decision, and a later `cancel`. */
  const join = (kind: Caller["kind"]) =>
    new Observable<Decision>((subscriber) => {
      const id = ++lastCallerId;
      const decisionIn = (state: StatusState) =>
        state.callers
          .filter((caller) => caller.id === id && !isPending(caller))
          .map((caller) => ({ ...caller, state }));
      state$.pipe(mergeMap(decisionIn), distinctUntilKeyChanged("action")).subscribe(subscriber);
      dispatch({ type: "join", id, kind });
      return () => dispatch({ type: "leave", id });
    });

  return {
    dispatch,
    join,
    wording,
    state: () => state$.getValue(),
    state$: state$.asObservable(),
    status: () => view$.getValue().status,
    status$: view$.pipe(
      takeWhile(({ disposed }) => !disposed, true),
      map(({ status }) => status),
    ),
    disposed$: state$.pipe(first(({ disposed }) => disposed === true)),
  };
}
