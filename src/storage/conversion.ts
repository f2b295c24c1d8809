import { isDeviceFault } from "../models/device-fault";
import { amend, openWriter, unpin } from "./chunks";
import { transact, discard, erase, exclusively, readManifest } from "./database";
import { distrust } from "./unverified-files";
import { EIGHT_BITS, type Key, ORIGINALS } from "./manifest";
import { auditFiles, NotStoredError, openFiles } from "./read-files";
import { checkSpace, isDiskFull, outOfSpace } from "./space";

export type Converter = (
  files: ReadonlyMap<string, Blob>,
  options: { signal: AbortSignal; onProgress: (progress: number) => void },
) => AsyncIterable<readonly [path: string, content: Blob]>;

/** Progress is written to the manifest, where every tab reads it, in steps of this size. */
const PROGRESS_STEP = 0.01;

/** Chromium keeps each chunk as a file, and reads a model of large ones in half the time. */
const CONVERTED_CHUNK_BYTES = 16 * 2 ** 20;

async function storeFile(key: Key, path: string, content: Blob, signal: AbortSignal) {
  const file = { path, size: content.size, stored: 0 };
  await transact((transaction) => amend(transaction, key, ({ files }) => ({ files: [...files, file] })));
  const writer = await openWriter(key, file, signal);
  for (let at = 0; at < content.size; at += CONVERTED_CHUNK_BYTES) {
    signal.throwIfAborted();
    await writer.append([new Uint8Array(await content.slice(at, at + CONVERTED_CHUNK_BYTES).arrayBuffer())]);
  }
  await writer.finish(writer.digest());
}

function recordProgress(key: Key) {
  let recorded = 0;
  return (progress: number) => {
    if (progress < recorded + PROGRESS_STEP) return;
    recorded = progress;
    // The conversion's next write meets the same fault, and reports it.
    transact((transaction) => amend(transaction, key, () => ({ conversion: progress }))).catch(
      () => undefined,
    );
  };
}

async function replaceOriginals(source: string, convert: Converter, signal: AbortSignal) {
  const originals: Key = [source, ORIGINALS];
  const converted: Key = [source, EIGHT_BITS];
  const files = await openFiles(originals, signal);
  await transact(async (transaction) => {
    // This fails if another tab has just removed the model, which must not come back.
    await amend(transaction, originals, () => ({}));
    const manifest = { source, variant: EIGHT_BITS, files: [], whole: false, conversion: 0 };
    await transaction.objectStore("manifests").put(manifest);
  });
  for await (const [path, content] of convert(files, { signal, onProgress: recordProgress(converted) })) {
    await storeFile(converted, path, content, signal);
  }
  // In one transaction, so that whenever the browser dies, exactly one of the two is whole.
  await transact(async (transaction) => {
    await amend(transaction, converted, () => ({ whole: true }));
    await erase(transaction, ...originals);
  });
}

/** After a failed conversion, drops originals that are damaged or, unless the device was at fault, have no hash. */
async function discardSuspectFiles(originals: Key, error: unknown, signal: AbortSignal) {
  await auditFiles(originals, signal);
  await (isDeviceFault(error) ? unpin(originals) : distrust(originals, signal));
}

/**
 * Converts the originals that are stored for `source`, if there are any, and keeps only the result.
 * A conversion that is cut short leaves the originals, and the next one starts from them.
 */
export const convertStored = (source: string, convert: Converter, signal: AbortSignal) =>
  exclusively(`${source} conversion`, signal, async () => {
    const originals = await readManifest([source, ORIGINALS]);
    if (!originals || (await readManifest([source, EIGHT_BITS]))?.whole) return;
    await discard([source, EIGHT_BITS]);
    await checkSpace(originals.convertedBytes ?? 0);
    try {
      await replaceOriginals(source, convert, signal);
    } catch (error) {
      await discard([source, EIGHT_BITS]);
      if (isDiskFull(error)) throw outOfSpace();
      if (signal.aborted || error instanceof NotStoredError) throw error;
      if ((await readManifest([source, ORIGINALS]))?.whole)
        await discardSuspectFiles([source, ORIGINALS], error, signal);
      throw error;
    }
  });
