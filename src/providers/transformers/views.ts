import { megabytes } from "../../store/manifest";
import type { ProviderAvailability } from "../../types/provider";
import type { ModelChoice } from "../../types/widget";
import { describeModel } from "../../models/catalogue";
import type { Outlook, Plan } from "./survey";

const RESUMES = "The download continues where it stopped.";
const CONVERTS = "The model is downloaded, and still has to be set up for this device.";
const WITHOUT_GPU = "The GPU failed, and running without it takes another download.";

/** This may be all that a visitor reads before pressing Retry, so it says what that would download. */
export function whyNotStored({ model, bytes, bytesLeft = bytes }: Plan, gpuFailed: boolean): string {
  if (!gpuFailed) return `${model.label} is not on this device: download it first.`;
  return `${WITHOUT_GPU} Trying again starts it${bytesLeft ? ` (${megabytes(bytesLeft)})` : ""}.`;
}

export function toAvailability(outlook: Outlook, loaded: boolean, gpuFailed: boolean): ProviderAvailability {
  if (typeof outlook === "string") return { state: "unavailable", reason: outlook };
  const { stored, bytes = 0, bytesLeft = bytes } = outlook;
  if (stored) return loaded ? { state: "available" } : { state: "needs-download", cached: true };
  if (outlook.awaitsConversion) return { state: "needs-download", note: CONVERTS };
  const note = gpuFailed ? WITHOUT_GPU : bytesLeft < bytes && RESUMES;
  return { state: "needs-download", ...(bytesLeft > 0 && { bytes: bytesLeft }), ...(note && { note }) };
}

export function toChoice(id: string, outlook: Outlook, selected: boolean): ModelChoice {
  const { label, brief, recommended } = describeModel(id);
  if (typeof outlook === "string") return { id, label, brief: outlook, cached: false, selected };
  return { id, label, brief, bytes: outlook.bytes, cached: outlook.stored, recommended, selected };
}
