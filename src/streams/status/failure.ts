import { update, waitsForModel } from "./callers";
import { isCached, isSameOffer } from "./detection";
import type { Preparation, StatusState } from "./state";

/** Detection may know why a preparation failed: the stored model may be gone, or the provider broken. */
export const needsDiagnosis = ({ kind, failure }: Preparation) =>
  kind === "loading" || failure?.broken !== undefined;

/** Ends a failed preparation. If detection explains the failure, the status shows its finding in place of an error. */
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
