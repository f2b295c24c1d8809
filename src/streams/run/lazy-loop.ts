import { defer, of, type Observable } from "rxjs";
import { codeNotLoaded } from "../../shared/errors";

export type Loop = typeof import("./loop-chunk");

let loaded: Loop | undefined;

const importLoop = async (): Promise<Loop> => (loaded = await import("./loop-chunk").catch(codeNotLoaded));

/** The loop, with its schema validator and its ranking. A failure is not kept, so the next subscriber asks again. */
export const loop$: Observable<Loop> = defer(() => (loaded ? of(loaded) : importLoop()));

/** Fetches the loop while there is a network. If that fails, a run tries again and reports it. */
export const prefetchLoop = (): void => void importLoop().catch(() => undefined);
