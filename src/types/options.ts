import type { Device, Dtype } from "./diagnostic";
import type { TraceEvent } from "./trace";
import type { Wording } from "./wording";

export interface RunOptions {
  /** Replaces sentences that the library words. A function is read each time, so that the language can change. */
  readonly wording?: Wording | (() => Wording);
  /** Goes into the system prompt, under "About this site". */
  readonly instructions?: string;
  /** Model steps for one user message. 6 by default. */
  readonly maxSteps?: number;
  /** The limit on one generation. 60,000 by default. */
  readonly stepTimeoutMs?: number;
  /** How many tools one prompt offers. 20 by default. */
  readonly maxTools?: number;
  /** The date that the model is told, as YYYY-MM-DD. By default the device's. */
  readonly today?: string;
  /** Takes each prompt, output, call and refusal, with its timing. They hold the visitor's text. */
  readonly onTrace?: (event: TraceEvent) => void;
}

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
