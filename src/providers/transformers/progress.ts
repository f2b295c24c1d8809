import type { OnProgress, Stage } from "../../types/provider";

/** Passes on only the progress that is news. The worker repeats itself, and a second worker starts again. */
export function rising(onProgress: OnProgress): OnProgress {
  let furthest = -1;
  let lastStage: Stage | undefined;
  return (progress, stage) => {
    if (progress > furthest || stage !== lastStage)
      onProgress((furthest = Math.max(furthest, progress)), (lastStage = stage));
  };
}

/** The share of `prepare`'s progress that a download and a conversion take. Loading has the rest. */
export const DOWNLOAD_SHARE = 0.9;

/** Reports one part of a job as the span from `from` to `to` of the whole. */
export const spanOf =
  (onProgress: OnProgress, from: number, to: number): OnProgress =>
  (progress, stage) =>
    onProgress(from + (to - from) * progress, stage);
