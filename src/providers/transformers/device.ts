import { defer, catchError, firstValueFrom, of, timeout } from "rxjs";
import { megabytes } from "../../store/manifest";
import type { Device, Dtype } from "../../types/diagnostic";
import { memoryPerByte, type Sizes } from "../../models/catalogue";
import type { TransformersProviderOptions } from "./options";

export interface Hardware {
  readonly gpu?: { readonly f16: boolean; readonly software: boolean; readonly maxBuffer: number };
  /** In bytes. Only Chromium tells, and it rounds to a power of two. */
  readonly memory?: number;
}

export interface Target {
  readonly device: Device;
  readonly dtype: Dtype;
}

const WASM_HEAP_BYTES = 2 ** 32;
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
  const { deviceMemory } = navigator as { deviceMemory?: number };
  return { gpu, memory: deviceMemory && deviceMemory * 2 ** 30 };
}

/** The ways to run a model here, best first, or why there is none. */
export function targetsFor(
  { gpu }: Hardware,
  { device, dtype }: TransformersProviderOptions,
  gpuFailed: boolean,
): Target[] | string {
  if (device === "webgpu" && !gpu) return 'device is "webgpu", but this browser offers no GPU.';
  const onGpu = gpu && !gpuFailed && (device === "webgpu" || !gpu.software);
  const targets: Target[] = [];
  if (onGpu && gpu.f16) targets.push({ device: "webgpu", dtype: "q4f16" });
  if (onGpu) targets.push({ device: "webgpu", dtype: "q4" });
  if (!onGpu || !device) targets.push({ device: "wasm", dtype: "q4" });
  const allowed = targets.filter((target) => target.dtype === (dtype ?? target.dtype));
  return allowed.length > 0
    ? allowed
    : 'dtype "q4f16" needs a working GPU with shader-f16, and there is none here.';
}

/** The most memory that a model may take on `device`. */
export const memoryLimit = ({ memory = Infinity }: Hardware, device: Device) =>
  Math.min(memory, device === "wasm" ? WASM_HEAP_BYTES : Infinity);

export function whyTooLarge(hardware: Hardware, device: Device, sizes: Sizes & { converted?: boolean }) {
  const {
    bytes = 0,
    converted = false,
    memory = bytes * memoryPerByte(converted),
    largestTensor = 0,
  } = sizes;
  const maxBuffer = device === "webgpu" ? (hardware.gpu?.maxBuffer ?? 0) : Infinity;
  if (largestTensor > maxBuffer) {
    return `it needs a GPU buffer of ${megabytes(largestTensor)}, and the limit is ${megabytes(maxBuffer)}`;
  }
  const limit = memoryLimit(hardware, device);
  if (memory <= limit) return undefined;
  return `it needs about ${megabytes(memory)} of memory, and the limit is ${megabytes(limit)}`;
}
