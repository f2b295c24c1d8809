import { concat, EMPTY, ignoreElements, of, shareReplay, switchMap, throwError, type Observable } from "rxjs";
import { WordedError, type Sentence } from "../shared/wording";
import { whyBroken } from "./broken-reply";
import { availabilityOf, isCached } from "./status/detection";
import { load, type ProviderPort } from "./provider-port";

/** A provider with a loaded model, or the reply for the visitor when one has broken and no other is ready. */
export type Acquired = { type: "port"; port: ProviderPort } | { type: "no-fallback"; reply: Sentence };

/** Where a run gets its provider, before each step. */
export interface ProviderSource {
  /** Emits once, or errors if no model is ready. `broken` is a provider that broke on this message. */
  acquire(broken?: ProviderPort): Observable<Acquired>;
  /** A generation failed, so what is known of the providers may be out of date. */
  recheck?(): void;
}

/** Gives one run one provider, ready or not, after loading its model if that is stored. */
export function fixedProvider(port: ProviderPort): ProviderSource {
  const loaded$ = availabilityOf(port).pipe(
    switchMap((availability) => (isCached({ availability }) ? load(port) : EMPTY)),
    ignoreElements(),
  );
  const acquired$ = concat(loaded$, of({ type: "port", port } as const)).pipe(
    shareReplay({ bufferSize: 1, refCount: true }),
  );
  return {
    acquire: (broken) => (broken ? throwError(() => new WordedError(whyBroken(port.provider))) : acquired$),
  };
}
