import { transact, erase } from "../storage/database";
import { type Remote, RUNTIME } from "../storage/manifest";
import type { Device } from "../types/diagnostic";
import { type Setup, technical, WorkerError } from "./protocol";

/** The binaries that this build ships, as the build measured them. */
declare const RUNTIME_BINARIES: Record<Device, { path: string; size: number; sha256: string }>;

/**
 * The plain build is half the size and has operators that the other lacks; only asyncify drives a GPU.
 * Bundlers copy a file into a site only when they see its URL spelled out like this.
 */
const FILES: Record<Device, { script: URL; binary: URL }> = {
  wasm: {
    script: new URL("./runtime/ort-wasm-simd-threaded.js", import.meta.url),
    binary: new URL("./runtime/ort-wasm-simd-threaded.wasm", import.meta.url),
  },
  webgpu: {
    script: new URL("./runtime/ort-wasm-simd-threaded.asyncify.js", import.meta.url),
    binary: new URL("./runtime/ort-wasm-simd-threaded.asyncify.wasm", import.meta.url),
  },
};

/** ONNX Runtime's binary for a device. It is stored under its hash, so a later release never gets a stale one. */
export function runtimeRemote({ device, runtimeUrl }: Setup): Remote & { path: string; size: number } {
  const binary = RUNTIME_BINARIES[device];
  const url = (runtimeUrl ? new URL(binary.path, runtimeUrl) : FILES[device].binary).href;
  return {
    ...binary,
    key: [RUNTIME, binary.sha256],
    list: () => Promise.resolve({ variant: binary.sha256, files: [{ ...binary, url }] }),
  };
}

export const removeOldRuntimes = () =>
  transact(async (transaction) => {
    const current = Object.values(RUNTIME_BINARIES).map(({ sha256 }) => sha256);
    for (const [source, variant] of await transaction.objectStore("manifests").getAllKeys()) {
      if (source === RUNTIME && !current.includes(variant)) await erase(transaction, source, variant);
    }
  });

/** Imported ahead of the engine, which could not tell a missing script from a model that does not run. */
export async function importRuntimeScript(device: Device): Promise<string> {
  const { href } = FILES[device].script;
  await import(/* webpackIgnore: true */ /* @vite-ignore */ href).catch(() => {
    // A worker caches a failed import, so only a new worker can try again.
    throw new WorkerError("start", technical(`The runtime's script ${href} could not be loaded.`));
  });
  return href;
}
