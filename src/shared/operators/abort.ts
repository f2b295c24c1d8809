import { defer, fromEvent, NEVER, Observable, of } from "rxjs";
import { check } from "../options";

/** Emits when `signal` aborts, and at once if it already has. */
export const aborted = (signal: AbortSignal | undefined): Observable<unknown> =>
  defer(() => {
    if (!signal) return NEVER;
    check("signal", signal, typeof signal.addEventListener === "function", "an AbortSignal");
    return signal.aborted ? of(signal) : fromEvent(signal, "abort");
  });

/**
 * Adapts promised work: what it reports on the way, then its result, if it has one. Unsubscribing aborts its
 * signal, though never once it has settled, because a provider may tie what it keeps to that signal.
 */
export function cancellable<T>(
  work: (signal: AbortSignal, report: (value: T) => void) => Promise<T | undefined>,
): Observable<T> {
  return new Observable<T>((subscriber) => {
    if (subscriber.closed) return;
    let pending: AbortController | undefined = new AbortController();
    // Added before the work begins, since what it reports at once may already end the subscription.
    subscriber.add(() => pending?.abort());
    work(pending.signal, (value) => subscriber.next(value)).then(
      (result) => {
        pending = undefined;
        if (result !== undefined) subscriber.next(result);
        subscriber.complete();
      },
      (cause: unknown) => {
        pending = undefined;
        subscriber.error(cause);
      },
    );
  });
}
