import type { Sentence } from "../../shared/wording";
import type { Setup, WorkerError } from "../../worker/protocol";

/** What failed workers have taught this page. */
export interface Health {
  readonly rewrite: boolean;
  /** The GPU failed in half precision, and may yet work in full. */
  readonly halfFailed: boolean;
  readonly gpuFailed: boolean;
  /** Workers lost since the last finished reply, other than those that a fallback makes up for. */
  readonly crashes: number;
  /** Why the stored files are to be fetched again. */
  readonly refetch?: Sentence;
  /** The files are whole, and are doubted only because nothing could load them. */
  readonly doubted?: boolean;
}

export const HEALTHY: Health = { rewrite: true, halfFailed: false, gpuFailed: false, crashes: 0 };

export const MAX_CRASHES = 3;

/** Wherever the untouched graph fails as well, the rewrites were not at fault, and the next try has them again. */
export function afterFault(health: Health, { fault, sentence }: WorkerError, setup?: Setup): Health {
  if (fault === "damage") return { ...health, refetch: sentence };
  if (fault === "rewrite" && health.rewrite) return { ...health, rewrite: false };
  // A GPU that ran and was then lost, as when a laptop sleeps, gets a second chance.
  const blamesGpu = fault === "load" || (fault === "run" && health.crashes > 0);
  if (setup?.device === "webgpu" && blamesGpu) {
    const lost = setup.dtype === "q4f16" ? { halfFailed: true } : { gpuFailed: true };
    return { ...health, ...lost, rewrite: true, crashes: 0 };
  }
  // One failed load may be a passing lack of memory, which is not worth a download.
  const doubt = fault === "load" && health.crashes > 0 && { refetch: sentence, doubted: true };
  return { ...health, ...doubt, rewrite: health.rewrite || fault === "load", crashes: health.crashes + 1 };
}

/** The name of what was given up between two states, if anything was. */
export function givenUp(before: Health, after: Health): string | undefined {
  if (!before.gpuFailed && after.gpuFailed) return "webgpu";
  if (!before.halfFailed && after.halfFailed) return "q4f16";
  return before.rewrite && !after.rewrite ? "rewrite" : undefined;
}
