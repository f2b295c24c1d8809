import { readManifests } from "../../store/database";
import { bytesLeft, type Manifest, totalBytes } from "../../store/manifest";
import { describeModel, type Model } from "../../models/catalogue";
import { type Hardware, maxModelBytes, probeHardware, type Target, targetsFor, whyTooLarge } from "./device";
import type { TransformersProviderOptions } from "./options";
import type { SizeOf } from "./sizes";

/** How a model would run here, and what stands between it and running. */
export interface Plan extends Target {
  readonly model: Model;
  readonly stored: boolean;
  readonly bytes?: number;
  /** Set once a download has begun. */
  readonly bytesLeft?: number;
  readonly maxBytes: number;
}

/** A plan, or why the model cannot run. */
export type Outlook = Plan | string;

async function readStore(): Promise<Manifest[] | string> {
  if (typeof Worker === "undefined") return "The on-device model needs a browser with Web Workers.";
  if (!isSecureContext) return "The on-device model needs a secure (HTTPS) page.";
  return readManifests().catch((error: unknown) =>
    (error as Error).name === "VersionError"
      ? "The models here were stored by a newer version of this site. Reload the page."
      : "This browser blocks storage for this site, so a model cannot be kept.",
  );
}

/** What is stored wins over what is best, and a folder may hold only one dtype. */
async function choose(
  model: Model,
  targets: Target[],
  hardware: Hardware,
  manifests: Manifest[],
  sizeOf?: SizeOf,
) {
  const manifestOf = ({ dtype }: Target) =>
    manifests.find(({ source, variant }) => source === model.source && variant === dtype);
  const isStored = (target: Target) => manifestOf(target)?.whole ?? false;

  let lacking: Plan | undefined;
  let tooLarge: string | undefined;
  for (const target of targets.toSorted((a, b) => Number(isStored(b)) - Number(isStored(a)))) {
    const files = manifestOf(target)?.files;
    const known = model.sizes?.[target.dtype];
    const asked = sizeOf && !files && !known ? await sizeOf(model, target.dtype) : {};
    const bytes = files ? totalBytes(files) : (known?.bytes ?? asked.bytes);
    const reason = whyTooLarge(hardware, target.device, { ...known, bytes });
    const maxBytes = maxModelBytes(hardware, target.device);
    const plan = {
      ...target,
      model,
      stored: isStored(target),
      bytes,
      bytesLeft: files && bytesLeft(files),
      maxBytes,
    };
    if (reason) tooLarge = `${model.label} is too large for this device: ${reason}.`;
    else if (asked.missing) lacking = plan;
    else return plan;
  }
  return tooLarge ?? (lacking as Plan);
}

/** Looks at the browser and the manifests. It starts no worker, and `ask` lets it ask this origin for sizes. */
export function createSurvey(options: TransformersProviderOptions, sizeOf: SizeOf) {
  let probing: Promise<Hardware> | undefined;

  return async (id: string, gpuFailed: boolean, ask: boolean): Promise<Outlook> => {
    const manifests = await readStore();
    if (typeof manifests === "string") return manifests;
    const hardware = await (probing ??= probeHardware(options.device));
    const targets = targetsFor(hardware, options, gpuFailed);
    return typeof targets === "string"
      ? targets
      : choose(describeModel(id), targets, hardware, manifests, ask ? sizeOf : undefined);
  };
}
