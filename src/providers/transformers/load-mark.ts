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

/** A page that the visitor leaves says so, and may come back from the browser's cache. */
const isShown$ = defer(() =>
  typeof addEventListener === "function"
    ? merge(...["pagehide", "pageshow"].map((name) => fromEvent(globalThis, name)))
    : NEVER,
).pipe(
  map(({ type }) => type === "pageshow"),
  startWith(true),
);

/** Keeps the mark that `wasInterrupted` looks for, for as long as the work lasts. */
export const marked =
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
