import { getRepoFolderName } from "@huggingface/hub";
import { existsSync, statSync } from "node:fs";
import { readdir, rm } from "node:fs/promises";
import { join } from "node:path";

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

/** The version before the newest stays, since a running program may be reading it. */
const VERSIONS_KEPT = 2;

export const modified = (path: string) => statSync(path, { throwIfNoEntry: false })?.mtimeMs ?? 0;

export async function removeOldVersions(versions: string): Promise<void> {
  const newestFirst = (await subfolders(versions)).sort((a, b) => modified(b) - modified(a));
  for (const old of newestFirst.slice(VERSIONS_KEPT)) await rm(old, { recursive: true, force: true });
}
