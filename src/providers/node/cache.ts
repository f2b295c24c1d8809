import { getRepoFolderName } from "@huggingface/hub";
import { existsSync, statSync } from "node:fs";
import { mkdir, readdir, rm, utimes } from "node:fs/promises";
import { dirname, join } from "node:path";
import { setTimeout } from "node:timers/promises";

/** Where Hugging Face's own tools keep a repository's files, in a folder for each commit. */
export const snapshotsOf = (cacheDir: string, id: string) =>
  join(cacheDir, getRepoFolderName({ type: "model", name: id }), "snapshots");

/** Where files lie between their download and their conversion. */
export const downloadsOf = (cacheDir: string, id: string) =>
  join(cacheDir, "local-agent", "downloads", getRepoFolderName({ type: "model", name: id }));

/** Where a model's runnable forms are kept, in a folder for each version of what they were made from. */
export const versionsOf = (cacheDir: string, name: string) => join(cacheDir, "local-agent", "models", name);

export const subfolders = async (folder: string) =>
  (existsSync(folder) ? await readdir(folder) : []).map((name) => join(folder, name));

/** The one before the newest stays, since a running program may be reading it. */
const VERSIONS_KEPT = 2;

const modified = (path: string) => statSync(path, { throwIfNoEntry: false })?.mtimeMs ?? 0;

export async function removeOldVersions(versions: string): Promise<void> {
  const newestFirst = (await subfolders(versions)).sort((a, b) => modified(b) - modified(a));
  for (const old of newestFirst.slice(VERSIONS_KEPT)) await rm(old, { recursive: true, force: true });
}

const HEARTBEAT_MS = 1000;
const ABANDONED_MS = 15_000;

/** Lets one program at a time write under `folder`. A holder that was killed stops touching its lock, and loses it. */
export async function exclusively<T>(
  folder: string,
  signal: AbortSignal,
  work: () => Promise<T>,
): Promise<T> {
  const lock = `${folder}.lock`;
  await mkdir(dirname(lock), { recursive: true });
  for (;;) {
    try {
      await mkdir(lock);
      break;
    } catch (error) {
      if ((error as NodeJS.ErrnoException).code !== "EEXIST") throw error;
      // A lock that has just been released may be another program's by the time it would be removed.
      const touched = modified(lock);
      if (touched && Date.now() - touched > ABANDONED_MS) await rm(lock, { recursive: true, force: true });
      else await setTimeout(HEARTBEAT_MS / 4, undefined, { signal });
    }
  }
  const touch = () => void utimes(lock, new Date(), new Date()).catch(() => undefined);
  const heartbeat = setInterval(touch, HEARTBEAT_MS);
  try {
    return await work();
  } finally {
    clearInterval(heartbeat);
    await rm(lock, { recursive: true, force: true });
  }
}
