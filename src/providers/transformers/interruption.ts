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
import { recall, remember } from "../remembered";

/**
 * A browser that runs out of memory may end the whole tab, with no event. So a mark is stored while the model
 * works, and one that is still there on a later visit shows that the page died.
 */
const markOf = (source: string) => `working ${source}`;

/** Held by every live page whose model works, which tells their marks from a dead page's. */
const lockOf = (source: string) => `webmcp-agents-local-agent ${markOf(source)}`;

export const forgetInterruption = (source: string) => remember(markOf(source), undefined);

/** A page that the visitor leaves says so, and may come back from the browser's cache. */
const isShown$ = defer(() =>
  typeof addEventListener === "function"
    ? merge(...["pagehide", "pageshow"].map((name) => fromEvent(globalThis, name)))
    : NEVER,
).pipe(
  map(({ type }) => type === "pageshow"),
  startWith(true),
);

/** Keeps the mark for as long as the work lasts. */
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

export async function wasInterrupted(source: string): Promise<boolean> {
  if (!recall(markOf(source))) return false;
  const { held = [] } = await navigator.locks.query();
  // The work may have ended while the locks were being read.
  return !held.some(({ name }) => name === lockOf(source)) && Boolean(recall(markOf(source)));
}
