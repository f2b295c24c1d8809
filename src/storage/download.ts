import { amend, unpin } from "./chunks";
import { transact, erase, exclusively, readManifests, under } from "./database";
import { keepOnlyVerified } from "./unverified-files";
import { changed, ChangedError, HttpError } from "./http";
import { bytesLeft, EIGHT_BITS, keyOf, manifestFor } from "./manifest";
import type { Manifest, Remote, RemoteFile, RemoteFiles } from "./manifest";
import { forgetComputed } from "./openings";
import { type OnRetry, retrying } from "./retry";
import { checkSpace, isDiskFull, outOfSpace } from "./space";
import { unlessStalled } from "./stall";
import { downloadFile } from "./download-file";

export interface DownloadOptions {
  /** Sees the listing before any file is fetched, and throws to refuse it. */
  readonly approve?: (listing: RemoteFiles) => void;
  readonly onRetry?: OnRetry;
}

type Version = Pick<Manifest | RemoteFiles, "commit" | "base" | "files">;

/** A server may give a file's size one time and compress it the next. */
const isSameFile = (a: RemoteFile, b?: RemoteFile) =>
  a.path === b?.path &&
  a.sha256 === b.sha256 &&
  a.validator === b.validator &&
  (a.size === undefined || b.size === undefined || a.size === b.size);

const isSame = (a: Version, b: Version) =>
  a.commit === b.commit &&
  a.base?.commit === b.base?.commit &&
  a.files.length === b.files.length &&
  a.files.every((file, at) => isSameFile(file, b.files[at]));

/** Writes a manifest in place of `begun`. Files with the same hash stay, so a new adapter's base is not fetched again. */
async function begin(source: string, listing: RemoteFiles, begun?: Manifest): Promise<Manifest> {
  const { variant, commit, base, convertedBytes } = listing;
  const earlier = begun?.variant === variant ? begun.files : [];
  const kept = earlier.filter((old) => old.sha256 && listing.files.some((file) => isSameFile(file, old)));
  const files = listing.files.map(
    ({ path, size, sha256, validator }) =>
      kept.find((old) => old.path === path) ?? { path, size, sha256, validator, stored: 0 },
  );
  const manifest = { source, variant, commit, base, convertedBytes, files, whole: false };
  await transact(async (transaction) => {
    if (begun && kept.length === 0) await erase(transaction, ...keyOf(begun));
    // What is left of a damaged conversion cannot be built on.
    if (!begun) await erase(transaction, source, EIGHT_BITS);
    for (const { path } of earlier.filter((old) => !kept.includes(old))) {
      await transaction.objectStore("chunks").delete(under(source, variant, path));
    }
    await transaction.objectStore("manifests").put(manifest);
  });
  return manifest;
}

async function fetchFiles(manifest: Manifest, listing: RemoteFiles, signal: AbortSignal, onRetry?: OnRetry) {
  await checkSpace(bytesLeft(manifest.files) + (manifest.convertedBytes ?? 0));
  for (const [at, listed] of listing.files.entries()) {
    const file = manifest.files[at];
    if (file && !file.digest) await downloadFile(keyOf(manifest), file, listed, signal, onRetry);
  }
}

async function complete(remote: Remote, signal: AbortSignal, { approve, onRetry }: DownloadOptions) {
  const [source] = remote.key;
  const begun = manifestFor(await readManifests(), remote.key);
  if (begun?.whole) return;

  const list = (earlier?: Manifest) =>
    retrying(() => unlessStalled(signal, (guarded) => remote.list(guarded, earlier)), signal, { onRetry });
  const listing = await list(begun).catch(async (error: unknown) => {
    // A commit can vanish when a repository's history is squashed. The next try then starts from the latest.
    if (begun && error instanceof HttpError && error.status === 404) await unpin(keyOf(begun));
    throw error;
  });
  approve?.(listing);

  const manifest = begun && isSame(begun, listing) ? begun : await begin(source, listing, begun);
  try {
    await fetchFiles(manifest, listing, signal, onRetry);
    // Without a commit, a file that was finished early may have been replaced while the others came.
    if (!listing.commit && !isSame(await list(manifest), listing)) throw changed(source);
  } catch (error) {
    if (error instanceof ChangedError) await keepOnlyVerified(keyOf(manifest));
    throw error;
  }
  // Files that were kept from an earlier download may now lie beside new ones.
  await forgetComputed(keyOf(manifest));
  await transact((transaction) => amend(transaction, keyOf(manifest), () => ({ whole: true })));
}

/** Stores everything that `remote` lists, from wherever an earlier try stopped. */
export const download = (remote: Remote, signal: AbortSignal, options: DownloadOptions = {}) =>
  // Only the listing tells which variant will be written, so the lock covers them all.
  exclusively(remote.key[0], signal, () =>
    complete(remote, signal, options).catch((error: unknown) => {
      throw isDiskFull(error) ? outOfSpace() : error;
    }),
  );
