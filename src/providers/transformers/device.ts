import { defer, catchError, firstValueFrom, of, timeout } from "rxjs";
import type { Sizes } from "../../models/catalogue";
import type { Sentence } from "../../shared/wording";
import type { Device, Dtype } from "../../types/diagnostic";
import type { Health } from "./health";
import { memoryLimit, tooLarge } from "./memory";
import type { TransformersProviderOptions } from "../../types/options";

export interface Hardware {
  readonly gpu?: { readonly f16: boolean; readonly software: boolean; readonly maxBuffer: number };
  /** The most that a model may take, in bytes. */
  readonly memory: number;
}

export interface Target {
  readonly device: Device;
  readonly dtype: Dtype;
}

const ADAPTER_WAIT_MS = 3000;

async function probeGpu(): Promise<Hardware["gpu"]> {
  // The same request as ONNX Runtime's, so that both get the same adapter.
  const adapter = await (navigator as Partial<Navigator>).gpu?.requestAdapter({
    powerPreference: "high-performance",
  });
  if (!adapter) return undefined;
  const { features, info, limits } = adapter;
  const maxBuffer = Math.min(limits.maxBufferSize, limits.maxStorageBufferBindingSize);
  return { f16: features.has("shader-f16"), software: info.isFallbackAdapter, maxBuffer };
}

export async function probeHardware(device?: Device): Promise<Hardware> {
  const gpu$ = defer(probeGpu).pipe(
    timeout(ADAPTER_WAIT_MS),
    catchError(() => of(undefined)),
  );
  const gpu = device === "wasm" ? undefined : await firstValueFrom(gpu$, { defaultValue: undefined });
  return { gpu, memory: memoryLimit() };
}

/** The ways to run a model here, best first, or why there is none. */
export function targetsFor(
  { gpu }: Hardware,
  { device, dtype }: TransformersProviderOptions,
  { gpuFailed, halfFailed }: Health,
): Target[] | Sentence {
  if (device === "webgpu" && !gpu) return { code: "device.no-gpu" };
  const onGpu = gpu && !gpuFailed && (device === "webgpu" || !gpu.software);
  const targets: Target[] = [];
  if (onGpu && gpu.f16 && !halfFailed) targets.push({ device: "webgpu", dtype: "q4f16" });
  if (onGpu) targets.push({ device: "webgpu", dtype: "q4" });
  if (!onGpu || !device) targets.push({ device: "wasm", dtype: "q4" });
  const allowed = targets.filter((target) => target.dtype === (dtype ?? target.dtype));
  return allowed.length > 0 ? allowed : { code: "device.no-half-precision" };
}

export function whyNoBuffer(
  { gpu }: Hardware,
  device: Device,
  { largestTensor = 0 }: Sizes,
): Sentence | undefined {
  const limit = device === "webgpu" ? (gpu?.maxBuffer ?? 0) : Infinity;
  return largestTensor > limit ? tooLarge("device.gpu-buffer", largestTensor, limit) : undefined;
}
