import {
  catchError,
  concat,
  defer,
  EMPTY,
  endWith,
  ignoreElements,
  scan,
  share,
  startWith,
  takeUntil,
  tap,
  throwError,
  timeout,
  type Observable,
} from "rxjs";
import { messageOf } from "../agent/errors";
import { readiness, type Found } from "./detection";
import type { Engine } from "./engine";
import type { Store } from "./store";

/** A download has its Cancel button, but nothing would end a load that hangs. */
const LOAD_STALL_MS = 300_000;

export const load = ({ load$ }: Engine): Observable<number> =>
  load$.pipe(
    timeout({ each: LOAD_STALL_MS, with: () => throwError(() => new Error("It stopped making progress.")) }),
  );

export const redetect = (store: Store): Observable<never> =>
  defer(() => {
    store.dispatch({ type: "detect" });
    return store.when(({ detecting }) => !detecting).pipe(ignoreElements());
  });

/** Downloads the model, or loads it if it is stored. It is cancelled when its last subscriber leaves. */
export function transfer(store: Store, engine: Engine, found: Found): Observable<never> {
  const cached = readiness(found.availability) === "cached";
  const state = cached ? "loading" : "downloading";
  const done$: Observable<never> = (cached ? load(engine) : engine.download$).pipe(
    startWith(0),
    endWith(1),
    scan((reached, progress) => (progress > reached ? Math.min(progress, 1) : reached), 0),
    tap((progress) => store.dispatch({ type: "progress", transfer: { state, progress, done$ } })),
    ignoreElements(),
    catchError((cause: unknown) =>
      concat(
        // The stored model may be gone, or the provider out of the running.
        cached || engine.provider.broken ? redetect(store) : EMPTY,
        throwError(() => new Error(`The model couldn't load: ${messageOf(cause)}`, { cause })),
      ),
    ),
    tap({
      complete: () => store.dispatch({ type: "transferred", engine }),
      error: (error: unknown) => store.dispatch({ type: "failed", found, error: messageOf(error) }),
      unsubscribe: () => store.dispatch({ type: "cancelled" }),
    }),
    takeUntil(store.disposed$),
    share(),
  );
  return done$;
}
