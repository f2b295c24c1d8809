import { concat, EMPTY, ignoreElements, of, shareReplay, switchMap, throwError, type Observable } from "rxjs";
import { WordedError } from "../shared/wording";
import { whyBroken } from "./broken-reply";
import { availabilityOf, isCached } from "./status/detection";
import type { ProviderPort } from "./provider-port";
import { load } from "./status/prepare-model";

/** Where a run gets its engine, before each step. */
export interface ProviderSource {
  /** A loaded engine, or an error. `dropped` is one that broke on this message. */
  acquire(dropped?: ProviderPort): Observable<ProviderPort>;
  /** A generation failed, so what is known of the engines may be out of date. */
  recheck?(): void;
}

/** An engine broke, and no other is ready. The message is a reply for the person, not an error. */
export class NoFallback extends WordedError {}

/** Supplies one run with one engine, ready or not, after loading its model if that is stored. */
export function fixedProvider(engine: ProviderPort): ProviderSource {
  const loaded$ = availabilityOf(engine).pipe(
    switchMap((availability) => (isCached({ availability }) ? load(engine) : EMPTY)),
    ignoreElements(),
  );
  const engine$ = concat(loaded$, of(engine)).pipe(shareReplay({ bufferSize: 1, refCount: true }));
  return {
    acquire: (dropped) => (dropped ? throwError(() => new WordedError(whyBroken(engine.provider))) : engine$),
  };
}
