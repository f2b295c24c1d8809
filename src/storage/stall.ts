import { Subject, timeout } from "rxjs";

const STALL_MS = 20_000;

/** Runs `work` under a signal that also aborts when `alive` has not been called for a while. */
export function unlessStalled<T>(
  signal: AbortSignal,
  work: (signal: AbortSignal, alive: () => void) => Promise<T>,
): Promise<T> {
  const stall = new AbortController();
  const alive$ = new Subject<void>();
  const abort = () => stall.abort();
  alive$.pipe(timeout({ each: STALL_MS })).subscribe({ error: abort, complete: abort });
  // The signal also aborts once the work has ended, which closes any response that a failure left open.
  return work(AbortSignal.any([signal, stall.signal]), () => alive$.next()).finally(() => alive$.complete());
}
