import { describeModel, type Model } from "../../models/catalogue";
import { readManifests } from "../../store/database";
import {
  bytesLeft,
  canRun,
  EIGHT_BITS,
  type Manifest,
  manifestFor,
  ORIGINALS,
  runsConverted,
  totalBytes,
} from "../../store/manifest";
import type { Dtype } from "../../types/diagnostic";
import { type Hardware, memoryLimit, probeHardware, type Target, targetsFor, whyTooLarge } from "./device";
import type { TransformersProviderOptions } from "./options";
import type { SizeOf } from "./sizes";

/** How a model would run here, and what stands between it and running. */
export interface Plan extends Target {
  readonly model: Model;
  readonly stored: boolean;
  readonly converted: boolean;
  /** The originals are all here, and their conversion was cut short. */
  readonly awaitsConversion: boolean;
  readonly bytes?: number;
  /** Set once a download has begun. */
  readonly bytesLeft?: number;
  readonly maxMemory: number;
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

/** The download's size, and the sizes that decide whether the model fits. */
async function measure(model: Model, dtype: Dtype, manifest?: Manifest, sizeOf?: SizeOf) {
  const known = model.sizes?.q8 ?? model.sizes?.[dtype];
  if (manifest) {
    const bytes = totalBytes(manifest.files);
    const converted = runsConverted(manifest.variant);
    return { bytes, running: { ...known, converted, bytes: manifest.convertedBytes ?? bytes } };
  }
  if (known ?? !sizeOf) return { bytes: known?.bytes, running: { ...known } };
  const { originals, missing, ...asked } = await sizeOf(model, dtype);
  return { bytes: asked.bytes, missing, running: originals ? { ...asked, bytes: undefined } : asked };
}

/** What is stored wins over what is best, and a folder may hold only one dtype. */
async function choose(
  model: Model,
  targets: Target[],
  hardware: Hardware,
  manifests: Manifest[],
  sizeOf?: SizeOf,
) {
  const manifestOf = ({ dtype }: Target) => manifestFor(manifests, [model.source, dtype]);
  const isStored = (target: Target) => canRun(manifestOf(target));

  let lacking: Plan | undefined;
  let tooLarge: string | undefined;
  for (const target of targets.toSorted((a, b) => Number(isStored(b)) - Number(isStored(a)))) {
    const manifest = manifestOf(target);
    const { bytes, running, missing } = await measure(model, target.dtype, manifest, sizeOf);
    const reason = whyTooLarge(hardware, target.device, running);
    const plan = {
      ...{ ...target, model, bytes },
      stored: isStored(target),
      converted: manifest?.variant === EIGHT_BITS,
      awaitsConversion: manifest?.variant === ORIGINALS && manifest.whole,
      bytesLeft: manifest && bytesLeft(manifest.files),
      maxMemory: memoryLimit(hardware, target.device),
    };
    if (reason) tooLarge = `${model.label} is too large for this device: ${reason}.`;
    else if (missing) lacking = plan;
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
    const model = describeModel(id);
    // A converted model has one form, which runs wherever q4 does.
    const hasOneForm = model.sizes?.q8 ?? manifestFor(manifests, [model.source, EIGHT_BITS]);
    const targets = targetsFor(hardware, hasOneForm ? { ...options, dtype: "q4" } : options, gpuFailed);
    return typeof targets === "string"
      ? targets
      : choose(model, targets, hardware, manifests, ask ? sizeOf : undefined);
  };
}
