import { recall, remember } from "../local-storage";

/**
 * A browser that runs out of memory may end the whole tab, with no event. So a mark is stored while the model
 * works, and one that is still there on a later visit shows that the page died.
 */
export const markOf = (source: string) => `working ${source}`;

/** Held by every live page whose model works, which tells their marks from a dead page's. */
export const lockOf = (source: string) => `webmcp-agents-local-agent ${markOf(source)}`;

export const forgetInterruption = (source: string) => remember(markOf(source), undefined);

export async function wasInterrupted(source: string): Promise<boolean> {
  if (!recall(markOf(source))) return false;
  const { held = [] } = await navigator.locks.query();
  // The work may have ended while the locks were being read.
  return !held.some(({ name }) => name === lockOf(source)) && Boolean(recall(markOf(source)));
}
