import { describeModel, type Model, type Sizes } from "../../models/catalogue";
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
import { createStorageReader } from "./storage-reader";
import { type Hardware, probeHardware, type Target, targetsFor, whyNoBuffer } from "./device";
import type { Health } from "./health";
import { largestModel, whyNoRoom } from "./memory";
import type { TransformersProviderOptions } from "../../types/options";

export interface FolderSize extends Sizes {
  /** The folder holds originals, whose size says little of the model that they become. */
  readonly originals?: boolean;
  readonly missing?: boolean;
}

export type SizeOf = (model: Model, dtype: Dtype) => Promise<FolderSize>;

/** How a model would run here, and what is still missing for that. */
export interface Plan extends Target {
  readonly model: Model;
  readonly stored: boolean;
  readonly converted: boolean;
  /** The originals are all here, and their conversion was cut short. */
  readonly awaitsConversion: boolean;
  readonly bytes?: number;
  /** Set once a download has begun. */
  readonly bytesLeft?: number;
  /** The limit on a model whose size is known only after its download has begun. */
  readonly maxBytes: number;
}

/** A plan, or why the model cannot run. */
export type PlanOrReason = Plan | Sentence;

export const isPlan = (plan: PlanOrReason): plan is Plan => "model" in plan;

/** The download's size, and the sizes that decide whether the model fits. */
async function measure(model: Model, dtype: Dtype, manifest?: Manifest, sizeOf?: SizeOf) {
  const known = model.sizes?.q8 ?? model.sizes?.[dtype];
  if (manifest) {
    const bytes = totalBytes(manifest.files);
    return { bytes, whenLoaded: { ...known, bytes: manifest.convertedBytes ?? bytes } };
  }
  if (known ?? !sizeOf) return { bytes: known?.bytes, whenLoaded: { ...known } };
  const { originals, missing, ...fetched } = await sizeOf(model, dtype);
  return {
    bytes: fetched.bytes,
    missing,
    whenLoaded: originals ? { ...fetched, bytes: undefined } : fetched,
  };
}

/** Picks the first target that fits and whose files exist. A stored or partly stored dtype goes before a faster one. */
async function choosePlan(
  model: Model,
  targets: Target[],
  hardware: Hardware,
  manifests: Manifest[],
  sizeOf?: SizeOf,
): Promise<PlanOrReason> {
  const manifestOf = ({ dtype }: Target) => manifestFor(manifests, [model.source, dtype]);
  const storedRank = (target: Target) => Number(canRun(manifestOf(target))) + Number(!!manifestOf(target));
  const largestOf = (dtype: Dtype) =>
    Math.max(
      ...targets.map((each) => (each.dtype === dtype ? largestModel(hardware.memory, each.device) : 0)),
    );

  let notInFolder: Plan | undefined;
  let storedButLarge: Plan | undefined;
  let whyNot: Sentence | undefined;
  for (const target of targets.toSorted((a, b) => storedRank(b) - storedRank(a))) {
    const manifest = manifestOf(target);
    const stored = canRun(manifest);
    if (storedButLarge && !stored) break;
    const { bytes, whenLoaded, missing } = await measure(model, target.dtype, manifest, sizeOf);
    const plan = {
      ...{ ...target, model, bytes, stored },
      converted: manifest?.variant === EIGHT_BITS,
      awaitsConversion: manifest?.variant === ORIGINALS && manifest.whole,
      bytesLeft: manifest && bytesLeft(manifest.files),
      maxBytes: whenLoaded.memory ? Infinity : largestOf(target.dtype),
    };
    const noBuffer = whyNoBuffer(hardware, target.device, whenLoaded);
    const reason = noBuffer ?? whyNoRoom(hardware.memory, target.device, whenLoaded);
    if (!reason && !missing) return plan;
    if (reason) whyNot = reason;
    else notInFolder = plan;
    // Memory is only an estimate, so a stored model that seems too large still gets its try.
    if (stored && !noBuffer) storedButLarge = plan;
  }
  return storedButLarge ?? whyNot ?? (notInFolder as Plan);
}

/** Plans from the hardware and the manifests, with no worker. `mayFetch` allows requests to this origin for sizes. */
export function createLoadPlanner(options: TransformersProviderOptions, sizeOf: SizeOf) {
  const readStorage = createStorageReader();
  let probing: Promise<Hardware> | undefined;

  return async (id: string, health: Health, mayFetch: boolean): Promise<PlanOrReason> => {
    const manifests = await readStorage();
    if (!Array.isArray(manifests)) return manifests;
    const hardware = await (probing ??= probeHardware(options.device));
    const model = describeModel(id);
    // A converted model has one form, which runs wherever q4 does.
    const hasOneForm = model.sizes?.q8 ?? manifestFor(manifests, [model.source, EIGHT_BITS]);
    const targets = targetsFor(hardware, hasOneForm ? { ...options, dtype: "q4" } : options, health);
    if (!Array.isArray(targets)) return targets;
    return choosePlan(
      model,
      targets,
      hardware,
      health.suspect ? [] : manifests,
      mayFetch ? sizeOf : undefined,
    );
  };
}
