import { describeModel, type Model } from "../../models/catalogue";
import type { Sentence } from "../../shared/wording";
import {
  bytesLeft,
  canRun,
  EIGHT_BITS,
  type Manifest,
  manifestFor,
  ORIGINALS,
  totalBytes,
} from "../../storage/manifest";
import type { Dtype } from "../../types/diagnostic";
import { createStoreReader } from "./storage-reader";
import { type Hardware, probeHardware, type Target, targetsFor, whyNoBuffer } from "./device";
import type { Health } from "./fault-policy";
import { largestModel, whyNoRoom } from "./memory";
import type { TransformersProviderOptions } from "../../types/options";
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
  /** The largest that the model may turn out to be. */
  readonly maxBytes: number;
}

/** A plan, or why the model cannot run. */
export type Outlook = Plan | Sentence;

export const isPlan = (outlook: Outlook): outlook is Plan => "model" in outlook;

/** The download's size, and the sizes that decide whether the model fits. */
async function measure(model: Model, dtype: Dtype, manifest?: Manifest, sizeOf?: SizeOf) {
  const known = model.sizes?.q8 ?? model.sizes?.[dtype];
  if (manifest) {
    const bytes = totalBytes(manifest.files);
    return { bytes, running: { ...known, bytes: manifest.convertedBytes ?? bytes } };
  }
  if (known ?? !sizeOf) return { bytes: known?.bytes, running: { ...known } };
  const { originals, missing, ...asked } = await sizeOf(model, dtype);
  return { bytes: asked.bytes, missing, running: originals ? { ...asked, bytes: undefined } : asked };
}

/** What is stored, or else begun, wins over what is best, and a folder may hold only one dtype. */
async function choose(
  model: Model,
  targets: Target[],
  hardware: Hardware,
  manifests: Manifest[],
  sizeOf?: SizeOf,
): Promise<Outlook> {
  const manifestOf = ({ dtype }: Target) => manifestFor(manifests, [model.source, dtype]);
  const headStart = (target: Target) => Number(canRun(manifestOf(target))) + Number(!!manifestOf(target));
  const largestOf = (dtype: Dtype) =>
    Math.max(
      ...targets.map((each) => (each.dtype === dtype ? largestModel(hardware.memory, each.device) : 0)),
    );

  let lacking: Plan | undefined;
  let tight: Plan | undefined;
  let refusal: Sentence | undefined;
  for (const target of targets.toSorted((a, b) => headStart(b) - headStart(a))) {
    const manifest = manifestOf(target);
    const stored = canRun(manifest);
    if (tight && !stored) break;
    const { bytes, running, missing } = await measure(model, target.dtype, manifest, sizeOf);
    const plan = {
      ...{ ...target, model, bytes, stored },
      converted: manifest?.variant === EIGHT_BITS,
      awaitsConversion: manifest?.variant === ORIGINALS && manifest.whole,
      bytesLeft: manifest && bytesLeft(manifest.files),
      maxBytes: running.memory ? Infinity : largestOf(target.dtype),
    };
    const noBuffer = whyNoBuffer(hardware, target.device, running);
    const reason = noBuffer ?? whyNoRoom(hardware.memory, target.device, running);
    if (!reason && !missing) return plan;
    if (reason) refusal = reason;
    else lacking = plan;
    // Memory is only an estimate, and a model that is already here may well have been running.
    if (stored && !noBuffer) tight = plan;
  }
  return tight ?? refusal ?? (lacking as Plan);
}

/** Looks at the browser and the manifests. It starts no worker, and `ask` lets it ask this origin for sizes. */
export function createSurvey(options: TransformersProviderOptions, sizeOf: SizeOf) {
  const readStore = createStoreReader();
  let probing: Promise<Hardware> | undefined;

  return async (id: string, health: Health, ask: boolean): Promise<Outlook> => {
    const manifests = await readStore();
    if (!Array.isArray(manifests)) return manifests;
    const hardware = await (probing ??= probeHardware(options.device));
    const model = describeModel(id);
    // A converted model has one form, which runs wherever q4 does.
    const hasOneForm = model.sizes?.q8 ?? manifestFor(manifests, [model.source, EIGHT_BITS]);
    const targets = targetsFor(hardware, hasOneForm ? { ...options, dtype: "q4" } : options, health);
    if (!Array.isArray(targets)) return targets;
    return choose(model, targets, hardware, health.doubted ? [] : manifests, ask ? sizeOf : undefined);
  };
}
