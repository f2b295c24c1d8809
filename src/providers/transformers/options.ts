import { check, checkNames } from "../../agent/settings";
import type { Device, Dtype } from "../../types/diagnostic";
import { DEFAULT_MODEL } from "../../models/catalogue";

export interface TransformersProviderOptions {
  /**
   * `PAGE_MODEL`, or the hub id or folder URL of an ONNX export, safetensors, an adapter or a converted model.
   * By default the first of `models`, or `DEFAULT_MODEL`.
   */
  readonly model?: string;
  /** What the picker offers. `model` is always among them. */
  readonly models?: readonly string[];
  /** For an ONNX export. By default `q4f16` on WebGPU with `shader-f16`, and otherwise `q4`. */
  readonly dtype?: Dtype;
  /** By default WebGPU where there is a hardware adapter. `webgpu` accepts a software one too. */
  readonly device?: Device;
  /** For bundlers that cannot resolve the package's own. Only a function lets a failed worker be replaced. */
  readonly worker?: Worker | (() => Worker);
  /** The longest prompt, in tokens. */
  readonly maxInputTokens?: number;
  /** A folder that holds ONNX Runtime's two `.wasm` files, for a host that cannot serve them. */
  readonly runtimeUrl?: string;
}

const isText = (value: unknown) => typeof value === "string" && value.trim() !== "";

const RULES: Record<keyof TransformersProviderOptions, [string, (value: unknown) => boolean]> = {
  model: ["a hub id or a folder's URL", isText],
  models: ["a list of hub ids or folders' URLs", (value) => Array.isArray(value) && value.every(isText)],
  dtype: ['"q4f16" or "q4"', (value) => value === "q4f16" || value === "q4"],
  device: ['"webgpu" or "wasm"', (value) => value === "webgpu" || value === "wasm"],
  worker: [
    "a Worker, or a function that makes one",
    (value) => typeof value === "function" || "postMessage" in Object(value),
  ],
  maxInputTokens: ["a whole number above 0", (value) => Number.isInteger(value) && (value as number) > 0],
  runtimeUrl: ["a folder's URL", isText],
};

export function checkOptions(options: TransformersProviderOptions): void {
  checkNames("createTransformersProvider", options, Object.keys(RULES));
  for (const [name, [wanted, isValid]] of Object.entries(RULES)) {
    const value = options[name as keyof typeof RULES];
    check(name, value, value === undefined || isValid(value), wanted);
  }
}

export function offeredModels({
  models = [],
  model = models[0] ?? DEFAULT_MODEL,
}: TransformersProviderOptions) {
  return { first: model, ids: [...new Set(models.includes(model) ? models : [model, ...models])] };
}
