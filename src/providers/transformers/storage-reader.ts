import type { Sentence } from "../../shared/wording";
import { readManifests, tryStoringBlob } from "../../storage/database";
import type { Manifest } from "../../storage/manifest";
import { isDiskFull } from "../../storage/space";

/** `AbortSignal.any` and `URL.canParse` are the newest APIs that the worker uses. Safari's Lockdown Mode has no WebAssembly. */
const isRecent = () =>
  "any" in AbortSignal && "canParse" in URL && "locks" in navigator && typeof WebAssembly !== "undefined";

/** Returns a function that reads what is stored, or says why this browser cannot keep and run a model. */
export function createStorageReader() {
  let keepsBlobs = false;

  return async (): Promise<Manifest[] | Sentence> => {
    if (typeof Worker === "undefined") return { code: "device.old-browser" };
    if (!isSecureContext) return { code: "device.insecure" };
    if (!isRecent()) return { code: "device.old-browser" };
    try {
      const manifests = await readManifests();
      if (!keepsBlobs && manifests.length === 0) await tryStoringBlob();
      keepsBlobs = true;
      return manifests;
    } catch (error) {
      if (isDiskFull(error)) return { code: "device.disk-full" };
      return {
        code: (error as Error).name === "VersionError" ? "device.newer-storage" : "device.no-storage",
      };
    }
  };
}
