import { getHFHubCachePath } from "@huggingface/hub";
import { existsSync } from "node:fs";
import { rm } from "node:fs/promises";
import { join, resolve } from "node:path";
import { fileURLToPath } from "node:url";
import { describeModel, PAGE_MODEL } from "../../models/catalogue";
import { isHubId } from "../../models/hub-id";
import { openHub, PUBLIC_HUB, type Hub } from "../../storage/listings/hub";
import { describeAll } from "../../storage/listings/listing";
import { totalBytes } from "../../storage/manifest";
import { originalFiles, type BaseModel, type Folder } from "../../models/required-files";
import { retrying } from "../../storage/retry";
import { downloadsOf, snapshotsOf } from "./cache";
import { downloadFile, sizeOnDisk } from "./download";
import { diskFolder, missingFiles, requireFiles, type LocalFiles } from "./folder";
import { exclusively } from "./lock";

export interface TaskOptions {
  /** Where hub models and conversions are kept. By default the cache that Hugging Face's own tools share. */
  readonly cacheDir?: string;
  readonly signal?: AbortSignal;
  /** Takes the share that is done, from 0 to 1. */
  readonly onProgress?: (progress: number) => void;
}

export type TaskContext = Required<TaskOptions>;

export const taskOf = ({
  cacheDir = getHFHubCachePath(),
  signal = new AbortController().signal,
  onProgress = () => undefined,
}: TaskOptions): TaskContext => ({ cacheDir, signal, onProgress });

/** A folder's absolute path, or a repository on the hub. */
export type ModelLocation = string | BaseModel;

/** The build copies the adapter beside the bundle. From source, it is at the root of the project. */
const packageAdapter = () =>
  fileURLToPath(new URL(import.meta.url.endsWith(".ts") ? "../../../adapter" : "adapter", import.meta.url));

/** `models/mine` could be a hub id or a path, so a folder that exists wins. */
export function locate(model: string): ModelLocation {
  if (model === PAGE_MODEL) return packageAdapter();
  return isHubId(model) && !existsSync(model)
    ? { id: model, revision: describeModel(model).pin }
    : resolve(model);
}

/** A model's files, on disk or on the hub. */
export interface Source extends Folder {
  /** Whether its files have to be downloaded. */
  readonly isRemote: boolean;
  /** Puts files on disk for as long as `use` takes. */
  borrow<T>(paths: readonly string[], task: TaskContext, use: (files: LocalFiles) => Promise<T>): Promise<T>;
  /** Puts files on disk for good, and returns their folder. */
  keep(paths: readonly string[], task: TaskContext): Promise<string>;
}

const diskSource = (folder: string): Source => ({
  ...diskFolder(folder),
  isRemote: false,
  borrow: (paths, _, use) => use(requireFiles(folder, paths)),
  keep(paths) {
    requireFiles(folder, paths);
    return Promise.resolve(folder);
  },
});

/** The mirror and the token that Hugging Face's own tools read from the environment. */
function configuredHub(): Hub {
  const { HF_ENDPOINT: mirror, HF_TOKEN: token } = process.env;
  return {
    endpoint: mirror ? mirror.replace(/\/+$/, "") : PUBLIC_HUB.endpoint,
    fetchOptions: token ? { headers: { Authorization: `Bearer ${token}` } } : undefined,
  };
}

async function hubSource({ id, revision }: BaseModel, { cacheDir, signal }: TaskContext): Promise<Source> {
  const hub = await retrying(() => openHub(id, revision, signal, configuredHub()), signal);
  const commit = hub.commit ?? "main";
  const snapshot = join(snapshotsOf(cacheDir, id), commit);
  const downloads = downloadsOf(cacheDir, id);

  async function download(
    paths: readonly string[],
    folder: string,
    { onProgress }: TaskContext,
  ): Promise<LocalFiles> {
    const listed = await describeAll(hub, paths);
    const files = new Map<string, string>();
    for (const [at, each] of listed.entries()) {
      const { path, size } = each;
      const file = sizeOnDisk(join(snapshot, path)) === size ? join(snapshot, path) : join(folder, path);
      const before = totalBytes(listed.slice(0, at));
      const report = (stored: number) => onProgress(Math.min((before + stored) / totalBytes(listed), 1));
      if (sizeOnDisk(file) !== size) await downloadFile(each, file, signal, report);
      files.set(path, file);
    }
    return files;
  }

  return {
    isRemote: true,
    has: (path) => hub.has(path),
    json: (path) => retrying(() => hub.json(path), signal),
    borrow: (paths, task, use) =>
      exclusively(downloads, signal, async () => {
        // After a failure the files stay, so that the next try does not fetch them again.
        const result = await use(await download(paths, join(downloads, commit), task));
        await rm(downloads, { recursive: true, force: true });
        return result;
      }),
    keep: (paths, task) =>
      exclusively(downloads, signal, () => download(paths, snapshot, task)).then(() => snapshot),
  };
}

export async function openSource(location: ModelLocation, task: TaskContext): Promise<Source> {
  if (typeof location === "string") return diskSource(location);
  // A commit never changes, so originals that are here already need no request to the hub.
  const snapshot = location.revision && join(snapshotsOf(task.cacheDir, location.id), location.revision);
  const paths = snapshot && (await originalFiles(diskFolder(snapshot)));
  return paths && missingFiles(snapshot, paths).length === 0
    ? diskSource(snapshot)
    : hubSource(location, task);
}
