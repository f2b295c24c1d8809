import { sha256 } from "@noble/hashes/sha2.js";
import { bytesToHex } from "@noble/hashes/utils.js";
import { WordedError } from "../shared/wording";
import { type Transaction, transact, under, withDatabase } from "./database";
import type { Key, Manifest, StoredFile } from "./manifest";

export const CHUNK_BYTES = 2 * 2 ** 20;

/**
 * Chromium frees the network's buffers and a Blob's copy only in a full garbage collection, which it starts after some
 * 64 MB of new buffers. A buffer that is never written to counts towards that and takes no memory, so one of this size
 * for each chunk has the garbage collected every few chunks.
 */
const BALLAST_BYTES = 24 * 2 ** 20;

/** The chunks of a file as one Blob, which refers to them on disk. */
export const readFile = async (key: Key, path: string) =>
  new Blob(await withDatabase((database) => database.getAll("chunks", under(...key, path))));

/** A hash that has read `blob`, or undefined if the browser has lost the bytes behind it. */
async function hashOf(blob: Blob, signal: AbortSignal) {
  const hash = sha256.create();
  for (let at = 0; at < blob.size; at += CHUNK_BYTES) {
    signal.throwIfAborted();
    const read = () => blob.slice(at, at + CHUNK_BYTES).arrayBuffer();
    // A transient failure gives the same error as lost bytes, so the read is tried twice.
    const bytes = await read()
      .catch(read)
      .catch((error: unknown) => {
        // A lack of memory says nothing about the file, which would be thrown away for it.
        if (error instanceof DOMException) return undefined;
        throw error;
      });
    if (!bytes) return undefined;
    hash.update(new Uint8Array(bytes));
  }
  return hash;
}

export async function digestOf(blob: Blob, signal: AbortSignal): Promise<string | undefined> {
  const hash = await hashOf(blob, signal);
  return hash && bytesToHex(hash.digest());
}

/** Edits a manifest. Fails if it has gone, so that a download in one tab cannot undo a removal in another. */
export async function amend(
  transaction: Transaction,
  key: Key,
  edit: (manifest: Manifest) => Partial<Manifest>,
) {
  const manifests = transaction.objectStore("manifests");
  const manifest = await manifests.get(key);
  if (!manifest) throw new WordedError({ code: "download.removed" });
  await manifests.put({ ...manifest, ...edit(manifest) });
}

const amendFile = (transaction: Transaction, key: Key, path: string, edit: Partial<StoredFile>) =>
  amend(transaction, key, ({ files }) => ({
    whole: false,
    files: files.map((file) => (file.path === path ? { ...file, ...edit } : file)),
  }));

export const emptyFile = (key: Key, path: string) =>
  transact(async (transaction) => {
    await amendFile(transaction, key, path, { stored: 0, digest: undefined });
    await transaction.objectStore("chunks").delete(under(...key, path));
  });

/** Lets the next download start from the latest commits. It keeps the files that have not changed. */
export const unpin = (key: Key) =>
  transact((transaction) =>
    amend(transaction, key, () => ({ whole: false, commit: undefined, base: undefined })),
  );

export type FileWriter = Awaited<ReturnType<typeof openWriter>>;

/** Appends to a file from where an earlier download left it, hashing as it goes. */
export async function openWriter(key: Key, { path, stored }: StoredFile, signal: AbortSignal) {
  const begun = await readFile(key, path);
  const resumed = begun.size === stored ? await hashOf(begun, signal) : undefined;
  let hash = resumed ?? sha256.create();

  const writer = {
    ballast: new ArrayBuffer(0),
    stored: () => stored,
    digest: () => bytesToHex(hash.clone().digest()),
    async append(pieces: Uint8Array<ArrayBuffer>[]) {
      writer.ballast = new ArrayBuffer(BALLAST_BYTES);
      const chunk = new Blob(pieces);
      if (chunk.size === 0) return;
      await transact(async (transaction) => {
        await amendFile(transaction, key, path, { stored: stored + chunk.size });
        await transaction.objectStore("chunks").put(chunk, [...key, path, stored]);
      });
      for (const piece of pieces) hash.update(piece);
      stored += chunk.size;
    },
    async restart() {
      await emptyFile(key, path);
      [stored, hash] = [0, sha256.create()];
    },
    finish: (digest: string) => transact((transaction) => amendFile(transaction, key, path, { digest })),
  };
  if (!resumed) await writer.restart();
  return writer;
}
