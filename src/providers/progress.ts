import { furthest } from "../shared/progress";
import type { OnProgress, Stage } from "../types/provider";

/** Reports only a step forward or a new stage. The worker repeats itself, and a second worker starts again at 0. */
export function rising(onProgress: OnProgress): OnProgress {
  let last: [progress: number, stage?: Stage] = [-1];
  return (reported, stage) => {
    const progress = furthest(last[0], reported);
    if (progress !== last[0] || stage !== last[1]) onProgress(...(last = [progress, stage]));
  };
}

/** The share of `prepare`'s progress that a download and a conversion take. Loading has the rest. */
export const DOWNLOAD_SHARE = 0.9;

/** Reports one part of a job as the span from `from` to `to` of the whole. */
export const spanOf =
  (onProgress: OnProgress, from: number, to: number): OnProgress =>
  (progress, stage) =>
    onProgress(from + (to - from) * progress, stage);
