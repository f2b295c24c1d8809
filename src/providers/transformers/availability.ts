import { describeModel } from "../../models/catalogue";
import { word, type Sentence } from "../../shared/wording";
import { megabytes } from "../../storage/manifest";
import { needsDownload, unavailable } from "../../shared/availability";
import type { LocalModelChoice, ProviderAvailability } from "../../types/provider";
import type { Health } from "./fault-policy";
import { isPlan, type Outlook, type Plan } from "./load-plan";

/** Why a visitor who has downloaded the model once is asked again. */
function whyAgain({ refetch, gpuFailed, halfFailed }: Health): Sentence | undefined {
  if (refetch) return { code: "offer.again", values: { cause: refetch } };
  return gpuFailed || halfFailed ? { code: "offer.other-file" } : undefined;
}

/** This may be all that a visitor reads before pressing Retry, so it says what that would download. */
export function whyNotStored({ bytes, bytesLeft = bytes }: Plan, health: Health): Sentence {
  const cause = whyAgain(health);
  if (!cause) return { code: "model.not-stored" };
  return bytesLeft ? { code: "offer.retry-size", values: { cause, size: megabytes(bytesLeft) } } : cause;
}

export function toAvailability(
  outlook: Outlook,
  loaded: boolean,
  health: Health,
  interrupted: boolean,
): ProviderAvailability {
  if (!isPlan(outlook)) return unavailable(outlook);
  const { stored, bytes = 0, bytesLeft = bytes } = outlook;
  if (stored && loaded) return { state: "available" };
  if (stored) return { state: "needs-download", cached: true, ...(interrupted && { interrupted }) };
  if (outlook.awaitsConversion) return needsDownload({ code: "offer.convert" });
  return needsDownload(
    whyAgain(health) ?? (bytesLeft < bytes ? { code: "offer.resume" } : undefined),
    bytesLeft,
  );
}

export function toChoice(id: string, outlook: Outlook, selected: boolean): LocalModelChoice {
  const { label, brief, recommended } = describeModel(id);
  const sentence = isPlan(outlook) ? { code: brief } : outlook;
  const choice = { id, label, brief: word(sentence), sentence, selected };
  if (!isPlan(outlook)) return { ...choice, cached: false, unavailable: true };
  return { ...choice, bytes: outlook.bytes, cached: outlook.stored, recommended };
}
