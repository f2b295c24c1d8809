import { WordedError } from "../shared/wording";
import { announceChange } from "./tab-broadcast";
import { digestOf, emptyFile, readFile } from "./chunks";
import { exclusively, readManifest } from "./database";
import type { Key, StoredFile } from "./manifest";

/** Files that were stored have gone, or are no longer what was downloaded. */
export class NotStoredError extends WordedError {
  override name = "NotStoredError";
}

type Check = (blob: Blob, file: StoredFile) => boolean | Promise<boolean>;

/** Empties each file that fails `isSound`, which leaves just those to be downloaded again. */
async function readChecked(key: Key, signal: AbortSignal, isSound: Check): Promise<Map<string, Blob>> {
  const manifest = await readManifest(key);
  const blobs = new Map<string, Blob>();
  const damaged: string[] = [];
  for (const file of manifest?.whole ? manifest.files : []) {
    const blob = await readFile(key, file.path);
    if (await isSound(blob, file)) blobs.set(file.path, blob);
    else damaged.push(file.path);
  }
  if (manifest?.whole && damaged.length === 0) return blobs;

  for (const path of damaged) await exclusively(key[0], signal, () => emptyFile(key, path));
  announceChange();
  throw new NotStoredError(
    damaged.length > 0
      ? { code: "model.damaged", values: { files: damaged.join(", ") } }
      : { code: "model.not-stored" },
  );
}

/** The files of a whole download, by path. Checks their lengths and reads none of their bytes. */
export const openFiles = (key: Key, signal: AbortSignal) =>
  readChecked(key, signal, (blob, file) => blob.size === file.stored);

/** Hashes every stored byte, and throws if any has changed. Too slow for every load, so it follows a failure. */
export const auditFiles = (key: Key, signal: AbortSignal) =>
  readChecked(key, signal, async (blob, file) => (await digestOf(blob, signal)) === file.digest);
