import type { Device } from "../../types/diagnostic";
import type { Fault } from "../../worker/protocol";

/** What failed workers have taught this page. */
export interface Health {
  readonly rewrite: boolean;
  readonly gpuFailed: boolean;
  /** Workers lost since the last finished reply, other than those that a fallback makes up for. */
  readonly crashes: number;
}

export const HEALTHY: Health = { rewrite: true, gpuFailed: false, crashes: 0 };

export const MAX_CRASHES = 3;

export function afterFault(health: Health, fault: Fault, device?: Device): Health {
  if (fault === "damage") return health;
  if (fault === "rewrite" && health.rewrite) return { ...health, rewrite: false };
  // A GPU that ran and was then lost, as when a laptop sleeps, gets a second chance.
  const blamesGpu = fault === "load" || (fault === "run" && health.crashes > 0);
  if (device === "webgpu" && blamesGpu) return { ...health, gpuFailed: true, crashes: 0 };
  return { ...health, crashes: health.crashes + 1 };
}

/** The name of what was given up between two states, if anything was. */
export function givenUp(before: Health, after: Health): string | undefined {
  if (before.rewrite !== after.rewrite) return "rewrite";
  return before.gpuFailed === after.gpuFailed ? undefined : "webgpu";
}
