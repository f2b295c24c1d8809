import { amend } from "./chunks";
import { change, erase, readManifest } from "./database";
import { ChangedError, HttpError } from "./http";
import {
  bytesLeft,
  type Key,
  type Listing,
  type Manifest,
  megabytes,
  type Remote,
  type RemoteFile,
} from "./manifest";
import { retrying, unlessStalled } from "./retry";
import { transfer } from "./transfer";

/** A server may give a file's size one time and compress it the next. */
const isSameFile = (a: RemoteFile, b?: RemoteFile) =>
  a.path === b?.path &&
  a.sha256 === b.sha256 &&
  a.validator === b.validator &&
  (a.size === undefined || b.size === undefined || a.size === b.size);

const isSame = (a: Listing, b: Listing) =>
  a.files.length === b.files.length && a.files.every((file, at) => isSameFile(file, b.files[at]));

const discard = (key: Key) => change((transaction) => erase(transaction, ...key));

async function begin(key: Key, { commit, files }: Listing): Promise<Manifest> {
  const [source, variant] = key;
  const empty = files.map((file) => ({ ...file, stored: 0 }));
  const manifest = { source, variant, commit, files: empty, whole: false };
  await change(async (transaction) => {
    await erase(transaction, ...key);
    await transaction.objectStore("manifests").put(manifest);
  });
  return manifest;
}

async function checkSpace(needed: number) {
  const { quota = Infinity, usage = 0 } = await navigator.storage.estimate();
  const free = Math.max(quota - usage, 0);
  if (needed <= free) return;
  throw new Error(
    `There is too little space: it needs ${megabytes(needed)}, and ${megabytes(free)} is free.`,
  );
}

async function complete(remote: Remote, signal: AbortSignal, approve?: (listing: Listing) => void) {
  const { key } = remote;
  const begun = await readManifest(key);
  if (begun?.whole) return;

  const list = (commit?: string) =>
    retrying(() => unlessStalled(signal, (guarded) => remote.list(guarded, commit)), signal);
  const listing = await list(begun?.commit).catch(async (error: unknown) => {
    // A commit can vanish when a repository's history is squashed. The next try then starts from the latest.
    if (begun?.commit && error instanceof HttpError && error.status === 404) await discard(key);
    throw error;
  });
  approve?.(listing);

  const unchanged = begun && isSame(begun, listing);
  const { files, commit } = unchanged ? begun : await begin(key, listing);
  await checkSpace(bytesLeft(files));
  for (const file of files)
    if (!file.digest) await transfer(key, file, remote.url(file.path, commit), signal);

  // Without a commit, a file that was finished early may have been replaced while the others came.
  if (!commit && !isSame(await list(), listing)) {
    throw new ChangedError(`${key[0]} changed during the download.`);
  }
  await change((transaction) => amend(transaction, key, () => ({ whole: true })));
}

/** Lets one tab at a time write under `key`. The browser frees the lock when its holder closes. */
export const exclusively = <T>(key: Key, signal: AbortSignal, work: () => Promise<T>) =>
  navigator.locks.request(`webmcp-agents-local-agent ${key.join(" ")}`, { signal }, work);

/**
 * Stores everything that `remote` lists, from wherever an earlier try stopped.
 * `approve` sees the listing before any file is fetched, and throws to refuse it.
 */
export const download = (remote: Remote, signal: AbortSignal, approve?: (listing: Listing) => void) =>
  exclusively(remote.key, signal, () =>
    complete(remote, signal, approve).catch(async (error: unknown) => {
      if (error instanceof ChangedError) await discard(remote.key);
      if ((error as Error).name !== "QuotaExceededError") throw error;
      throw new Error("This device ran out of space during the download. Free some, then try again.");
    }),
  );
