import { defer, lastValueFrom, Subject, takeUntil, tap } from "rxjs";
import { aborted } from "./operators/abort";
import { createQueue } from "./operators/queue";

/** Runs promises one at a time, on operators/queue.ts. An abort rejects a caller that is still waiting; work that has begun keeps the lock. */
export function createMutex() {
  const queue = createQueue();
  return <T>(work: () => Promise<T>, signal?: AbortSignal): Promise<T> => {
    const begun$ = new Subject<void>();
    const waitAborted$ = aborted(signal).pipe(takeUntil(begun$));
    const gaveUp$ = waitAborted$.pipe(tap(() => signal?.throwIfAborted()));
    const work$ = defer(work).pipe(tap({ subscribe: () => begun$.next() }));
    // eslint-disable-next-line rxjs-x/no-ignored-default-value -- a promise emits or fails, and gaveUp$ only fails
    return lastValueFrom(work$.pipe(queue, takeUntil(gaveUp$)));
  };
}
