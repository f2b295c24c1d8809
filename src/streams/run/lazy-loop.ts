import { defer, of, type Observable } from "rxjs";
import { WordedError } from "../../shared/wording";

export type Loop = typeof import("./loop-chunk");

let loaded: Loop | undefined;

export function codeNotLoaded(cause: unknown): never {
  throw new WordedError({ code: "status.no-code" }, { cause });
}

const importLoop = async (): Promise<Loop> => (loaded = await import("./loop-chunk").catch(codeNotLoaded));

/** The loop, with its schema validator and its ranking. A failure is not kept, so the next subscriber asks again. */
export const loop$: Observable<Loop> = defer(() => (loaded ? of(loaded) : importLoop()));

/** Fetches the loop while there is a network. If that fails, a run tries again and reports it. */
export const prefetchLoop = (): void => void importLoop().catch(() => undefined);
