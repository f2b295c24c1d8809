import { update, waitsForModel } from "./callers";
import { isCached, isSameOffer } from "./detection";
import type { Preparation, StatusState } from "./state";

/** Detection may know why a preparation failed: the stored model may be gone, or the provider broken. */
export const needsDiagnosis = ({ kind, failure }: Preparation) =>
  kind === "loading" || failure?.broken !== undefined;

/**
 * Ends a failed preparation. The status shows a new detection's finding in place of an error, if that explains the failure:
 * the stored model has gone, the provider is broken, or the files that arrived cannot run and others are on offer.
 */
export function concludeFailure(state: StatusState): StatusState {
  const { preparation, detected } = state;
  if (!preparation?.failure) return state;
  const { port, failure, detectedAtEnd } = preparation;
  if (state.detecting && (needsDiagnosis(preparation) || detectedAtEnd)) return state;

  // An interrupted download changes the offer too, and must stay an error. So only a change after its end counts.
  const hasNewOffer = detectedAtEnd && !isSameOffer(detectedAtEnd, detected);
  const isStillStored = detected?.port === port && isCached(detected);
  const isExplained = (needsDiagnosis(preparation) || hasNewOffer) && !isStillStored;
  return {
    ...update(state, waitsForModel, (caller) => ({
      failure: { ...failure, broken: failure.broken ?? caller.failure?.broken },
    })),
    preparation: undefined,
    detecting: undefined,
    error: isExplained ? undefined : failure.error.sentence,
  };
}
