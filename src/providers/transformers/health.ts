import type { Sentence } from "../../shared/wording";

/** What this page has learnt from failed workers, and so what the next worker does differently. */
export interface Health {
  /** Whether to use the rewritten graph, and not the original. */
  readonly rewrite: boolean;
  /** The GPU failed in half precision, and may yet work in full. */
  readonly halfFailed: boolean;
  readonly gpuFailed: boolean;
  /** Workers lost since the last finished reply, not counting those that led to a fallback. */
  readonly crashes: number;
  /** The last load failed, for a reason that may lie in the files. */
  readonly loadFailed?: boolean;
  /** Why the stored files are to be fetched again. */
  readonly refetch?: Sentence;
  /** The files are whole, and are suspect only because nothing could load them. */
  readonly suspect?: boolean;
}

export const HEALTHY: Health = { rewrite: true, halfFailed: false, gpuFailed: false, crashes: 0 };
