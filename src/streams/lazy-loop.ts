import { defer, of, type Observable } from "rxjs";

export type Loop = typeof import("./loop");

const NOT_LOADED =
  "The assistant's code couldn't load. Check the connection and try again, or reload the page.";

let loaded: Loop | undefined;

async function importLoop(): Promise<Loop> {
  try {
    return (loaded = await import("./loop"));
  } catch (cause) {
    throw new Error(NOT_LOADED, { cause });
  }
}

/** The loop, with its schema validator and its ranking. A failure is not kept, so the next subscriber asks again. */
export const loop$: Observable<Loop> = defer(() => (loaded ? of(loaded) : importLoop()));

/** Fetches the loop while there is a network. If that fails, a run tries again and reports it. */
export const prefetchLoop = (): void => void importLoop().catch(() => undefined);
