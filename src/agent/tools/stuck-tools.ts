import type { ProviderTool } from "../../types/provider";
import { sameCall } from "../guards/repeats";
import type { Step } from "../conversation";
import { isRisky } from "./risk";

/** The tools of the calls that were taken back in one step, and written just the same in a later one. */
function insistedOn(steps: readonly Step[]): string[] {
  const takenBack = steps.map(({ calls }) => calls.filter(({ state }) => state === "taken-back"));
  return takenBack.flatMap((calls, at) => {
    const earlier = takenBack.slice(0, at).flat();
    return calls.filter((call) => earlier.some((other) => sameCall(other, call))).map(({ name }) => name);
  });
}

/**
 * The tools to withhold. A model that insists on a call would do so until it ran out of steps. Without that tool it
 * tries another, or speaks. The tool returns once a call succeeds, since the result may hold what was missing.
 */
export function stuckTools(steps: readonly Step[]): string[] {
  const lastSuccess = steps.findLastIndex(({ calls }) => calls.some(({ state }) => state === "done"));
  return insistedOn(steps.slice(lastSuccess + 1));
}

/** Whether `tool` would make a change in place of one that the model insisted on. It may then reach for any tool. */
export const isSecondChoice = (tool: ProviderTool, steps: readonly Step[]): boolean =>
  isRisky(tool) && insistedOn(steps).some((name) => name !== tool.name);
