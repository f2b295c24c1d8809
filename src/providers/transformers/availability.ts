import { describeModel } from "../../models/catalogue";
import { word, type Sentence } from "../../shared/wording";
import { needsDownload, unavailable } from "../../shared/availability";
import type { LocalModelChoice, ProviderAvailability } from "../../types/provider";
import type { Health } from "./health";
import { isPlan, type PlanOrReason } from "./load-plan";

/** Why a visitor who has downloaded the model once is asked again. */
export function whyAgain({ refetch, gpuFailed, halfFailed }: Health): Sentence | undefined {
  if (refetch) return { code: "offer.again", values: { cause: refetch } };
  return gpuFailed || halfFailed ? { code: "offer.other-file" } : undefined;
}

export function toAvailability(
  plan: PlanOrReason,
  loaded: boolean,
  health: Health,
  interrupted: boolean,
): ProviderAvailability {
  if (!isPlan(plan)) return unavailable(plan);
  const { stored, bytes = 0, bytesLeft = bytes } = plan;
  if (stored && loaded) return { state: "available" };
  if (stored) return { state: "needs-download", cached: true, ...(interrupted && { interrupted }) };
  if (plan.awaitsConversion) return needsDownload({ code: "offer.convert" });
  return needsDownload(
    whyAgain(health) ?? (bytesLeft < bytes ? { code: "offer.resume" } : undefined),
    bytesLeft,
  );
}

export function toChoice(id: string, plan: PlanOrReason, selected: boolean): LocalModelChoice {
  const { label, brief, recommended } = describeModel(id);
  const sentence = isPlan(plan) ? { code: brief } : plan;
  const choice = { id, label, brief: word(sentence), sentence, selected };
  if (!isPlan(plan)) return { ...choice, cached: false, unavailable: true };
  return { ...choice, bytes: plan.bytes, cached: plan.stored, recommended };
}
