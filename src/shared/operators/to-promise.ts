import { lastValueFrom, type Observable, takeUntil, throwIfEmpty } from "rxjs";
import { aborted } from "./abort";

const cancelled = () => new DOMException("Cancelled.", "AbortError");

/** The result of `work$`. Aborting unsubscribes, and rejects with an `AbortError` whatever the signal's reason. */
export function toPromise<T>(work$: Observable<T>, signal?: AbortSignal): Promise<T> {
  // eslint-disable-next-line rxjs-x/no-ignored-default-value -- throwIfEmpty leaves no empty case
  return lastValueFrom(work$.pipe(takeUntil(aborted(signal)), throwIfEmpty(cancelled)));
}
