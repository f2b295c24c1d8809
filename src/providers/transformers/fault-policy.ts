import type { Fault, Setup, WorkerError } from "../../worker/protocol";
import type { Health } from "./health";

export const MAX_CRASHES = 3;

/** What a fault on the GPU gives up, if anything. */
function lostOnGpu({ crashes }: Health, fault: Fault, { dtype }: Setup): Partial<Health> | undefined {
  const isHalf = dtype === "q4f16";
  // Half precision gets a second try, since leaving it takes a download. Then the GPU is given up,
  // as full precision would need still more memory.
  if (fault === "memory") {
    return !isHalf || crashes > 0 ? { gpuFailed: true, ...(isHalf && { halfFailed: true }) } : undefined;
  }
  // A GPU that ran and was then lost, as when a laptop sleeps, gets a second chance.
  if (fault !== "load" && (fault !== "run" || crashes === 0)) return undefined;
  return isHalf ? { halfFailed: true } : { gpuFailed: true };
}

/** The health after a fault. If the original graph fails too, the rewrites were not the cause, and are turned on again. */
export function afterFault(health: Health, { fault, sentence }: WorkerError, setup?: Setup): Health {
  const suspicion = { refetch: sentence, suspect: true };
  if (fault === "damage") return { ...health, refetch: sentence };
  if (fault === "unusable") return { ...health, ...suspicion };
  if (fault === "rewrite" && health.rewrite) return { ...health, rewrite: false };
  const lost = setup?.device === "webgpu" && lostOnGpu(health, fault, setup);
  if (lost) return { ...health, ...lost, rewrite: true, crashes: 0 };
  // The files are suspect only at the second failed load. A silence, as in a frozen tab, does not count.
  const loadFailed = fault === "load" && sentence.code !== "model.unresponsive";
  return {
    ...health,
    ...(loadFailed && { loadFailed, ...(health.loadFailed && suspicion) }),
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
