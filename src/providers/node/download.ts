import { createHash } from "node:crypto";
import { createReadStream, statSync } from "node:fs";
import { mkdir, open, rename, rm, type FileHandle } from "node:fs/promises";
import { dirname } from "node:path";
import { pipeline } from "node:stream/promises";
import { ChangedError, ConnectionError, connectionLost, request, wrongFile } from "../../storage/http";
import type { ListedFile } from "../../storage/manifest";
import { retrying } from "../../storage/retry";
import { unlessStalled } from "../../storage/stall";

export const sizeOnDisk = (file: string) => statSync(file, { throwIfNoEntry: false })?.size;

async function checkContent(partial: string, { url, size, sha256 }: ListedFile, signal: AbortSignal) {
  const hash = createHash("sha256");
  await pipeline(createReadStream(partial), hash, { signal });
  if (sizeOnDisk(partial) === size && (!sha256 || hash.digest("hex") === sha256)) return;
  await rm(partial);
  throw new ChangedError(wrongFile(url, "it does not match its listed size and SHA-256"));
}

async function fetchRest(
  listed: ListedFile,
  output: FileHandle,
  cancel: AbortSignal,
  onStored: (bytes: number) => void,
) {
  const { url, fetchOptions, size = 0 } = listed;
  let { size: stored } = await output.stat();
  if (stored >= size) return;
  await unlessStalled(cancel, async (signal, alive) => {
    const response = await request(url, {
      headers: { ...fetchOptions?.headers, Range: `bytes=${stored}-` },
      signal,
    });
    // A server that ignores Range answers 200, from the first byte.
    if (response.status !== 206) await output.truncate((stored = 0));
    const reader = response.body?.getReader();
    while (stored <= size) {
      const piece = (await reader?.read().catch(connectionLost(url)))?.value;
      if (!piece) break;
      alive();
      await output.appendFile(piece);
      onStored((stored += piece.length));
    }
    if (stored < size) throw new ConnectionError(wrongFile(url, "it ended before its last byte"));
  });
}

/** Downloads a file of the hub from wherever an earlier try stopped. It gets its name once it has been checked. */
export async function downloadFile(
  listed: ListedFile,
  file: string,
  signal: AbortSignal,
  onStored: (bytes: number) => void,
): Promise<void> {
  const partial = `${file}.partial`;
  await mkdir(dirname(file), { recursive: true });
  const output = await open(partial, "a");
  try {
    await retrying(() => fetchRest(listed, output, signal, onStored), signal, {
      reached: () => sizeOnDisk(partial) ?? 0,
    });
  } finally {
    await output.close();
  }
  await checkContent(partial, listed, signal);
  await rename(partial, file);
}
