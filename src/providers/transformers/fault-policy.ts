import type { Sentence } from "../../shared/wording";
import type { Fault, Setup, WorkerError } from "../../worker/protocol";

/** What failed workers have taught this page. */
export interface Health {
  readonly rewrite: boolean;
  /** The GPU failed in half precision, and may yet work in full. */
  readonly halfFailed: boolean;
  readonly gpuFailed: boolean;
  /** Workers lost since the last finished reply, other than those that a fallback makes up for. */
  readonly crashes: number;
  /** The last load failed, for a reason that may lie in the files. */
  readonly loadFailed?: boolean;
  /** Why the stored files are to be fetched again. */
  readonly refetch?: Sentence;
  /** The files are whole, and are doubted only because nothing could load them. */
  readonly doubted?: boolean;
}

export const HEALTHY: Health = { rewrite: true, halfFailed: false, gpuFailed: false, crashes: 0 };

export const MAX_CRASHES = 3;

/** What a fault on the GPU gives up, if anything. */
function lostOnGpu({ crashes }: Health, fault: Fault, { dtype }: Setup): Partial<Health> | undefined {
  const isHalf = dtype === "q4f16";
  // A shortage may pass, and leaving half precision takes a download. Full precision would need still more memory.
  if (fault === "memory") {
    return !isHalf || crashes > 0 ? { gpuFailed: true, ...(isHalf && { halfFailed: true }) } : undefined;
  }
  // A GPU that ran and was then lost, as when a laptop sleeps, gets a second chance.
  if (fault !== "load" && (fault !== "run" || crashes === 0)) return undefined;
  return isHalf ? { halfFailed: true } : { gpuFailed: true };
}

/** Wherever the untouched graph fails as well, the rewrites were not at fault, and the next try has them again. */
export function afterFault(health: Health, { fault, sentence }: WorkerError, setup?: Setup): Health {
  const doubt = { refetch: sentence, doubted: true };
  if (fault === "damage") return { ...health, refetch: sentence };
  if (fault === "unusable") return { ...health, ...doubt };
  if (fault === "rewrite" && health.rewrite) return { ...health, rewrite: false };
  const lost = setup?.device === "webgpu" && lostOnGpu(health, fault, setup);
  if (lost) return { ...health, ...lost, rewrite: true, crashes: 0 };
  // Neither one failed load nor a silence, as in a tab that was frozen, is worth a download.
  const loadFailed = fault === "load" && sentence.code !== "model.unresponsive";
  return {
    ...health,
    ...(loadFailed && { loadFailed, ...(health.loadFailed && doubt) }),
    rewrite: health.rewrite || fault === "load" || fault === "memory",
    crashes: health.crashes + 1,
  };
}

/** The name of what was given up between two states, if anything was. */
export function givenUp(before: Health, after: Health): string | undefined {
  if (!before.gpuFailed && after.gpuFailed) return "webgpu";
  if (!before.halfFailed && after.halfFailed) return "q4f16";
  return before.rewrite && !after.rewrite ? "rewrite" : undefined;
}
