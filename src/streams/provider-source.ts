import { concat, EMPTY, ignoreElements, of, shareReplay, switchMap, throwError, type Observable } from "rxjs";
import { WordedError, type Sentence } from "../shared/wording";
import { whyBroken } from "./broken-reply";
import { availabilityOf, isCached } from "./status/detection";
import type { ProviderPort } from "./provider-port";
import { load } from "./status/prepare-model";

export type Acquired = { type: "port"; port: ProviderPort } | { type: "no-fallback"; reply: Sentence };

/** Where a run gets its engine, before each step. */
export interface ProviderSource {
  /** A loaded engine, or an error. `dropped` is one that broke on this message. */
  acquire(dropped?: ProviderPort): Observable<Acquired>;
  /** A generation failed, so what is known of the engines may be out of date. */
  recheck?(): void;
}

/** Supplies one run with one engine, ready or not, after loading its model if that is stored. */
export function fixedProvider(engine: ProviderPort): ProviderSource {
  const loaded$ = availabilityOf(engine).pipe(
    switchMap((availability) => (isCached({ availability }) ? load(engine) : EMPTY)),
    ignoreElements(),
  );
  const engine$ = concat(loaded$, of({ type: "port", port: engine } as const)).pipe(
    shareReplay({ bufferSize: 1, refCount: true }),
  );
  return {
    acquire: (dropped) => (dropped ? throwError(() => new WordedError(whyBroken(engine.provider))) : engine$),
  };
}
