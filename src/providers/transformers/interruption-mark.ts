import {
  defer,
  finalize,
  fromEvent,
  map,
  merge,
  type MonoTypeOperatorFunction,
  NEVER,
  startWith,
} from "rxjs";
import { remember } from "../local-storage";
import { forgetInterruption, lockOf, markOf } from "./interruption";

/** False after `pagehide`, since leaving is not dying. True again if the page returns from the back-forward cache. */
const isShown$ = defer(() =>
  typeof addEventListener === "function"
    ? merge(...["pagehide", "pageshow"].map((name) => fromEvent(globalThis, name)))
    : NEVER,
).pipe(
  map(({ type }) => type === "pageshow"),
  startWith(true),
);

/** Keeps the mark that `wasInterrupted` looks for, for as long as the work lasts. */
export const markWhileWorking =
  <T>(source: string): MonoTypeOperatorFunction<T> =>
  (work$) =>
    defer(() => {
      let release: () => void;
      const released = new Promise<void>((resolve) => (release = resolve));
      navigator.locks.request(lockOf(source), { mode: "shared" }, () => released).catch(() => undefined);
      const marking = isShown$.subscribe({
        next: (isShown) => remember(markOf(source), isShown || undefined),
        error: reportError,
      });
      return work$.pipe(
        finalize(() => {
          marking.unsubscribe();
          forgetInterruption(source);
          release();
        }),
      );
    });
