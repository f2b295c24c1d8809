import { createHash } from "node:crypto";
import { mkdir, readFile, rename, rm, stat } from "node:fs/promises";
import { basename, join } from "node:path";
import { readArchitecture } from "../../models/architecture";
import { PAGE_MODEL } from "../../models/catalogue";
import { ADAPTER_FILES, contentsOf } from "../../models/required-files";
import { removeOldVersions, snapshotsOf, subfolders, versionsOf } from "./cache";
import { diskFolder, DTYPE, inspectFolder, missingFiles, needsConversion, type LocalFiles } from "./folder";
import { exclusively } from "./lock";
import { locate, taskOf, type ModelLocation, type TaskOptions } from "./source";
import { writeModel } from "./write-model";

/** Raise this when the conversion's output changes, so that models on this machine are converted afresh. */
const CONVERSION_VERSION = 1;

const shortHash = (parts: readonly (string | Uint8Array)[]) =>
  parts
    .reduce((hash, part) => hash.update(part), createHash("sha256"))
    .digest("hex")
    .slice(0, 12);

/** Hashes an adapter's bytes. Weights are too large to read at every start, so their size and time are hashed. */
async function fingerprint(files: LocalFiles): Promise<string> {
  const describe = async ([path, file]: [string, string]) =>
    ADAPTER_FILES.includes(path)
      ? readFile(file)
      : stat(file).then(({ size, mtimeMs }) => `${path} ${size} ${mtimeMs}`);
  return shortHash(await Promise.all([...files].map(describe)));
}

async function isRunnable(folder: string): Promise<boolean> {
  const contents = await contentsOf(diskFolder(folder), DTYPE);
  return !needsConversion(contents) && missingFiles(folder, contents.paths).length === 0;
}

/** The folder that runs the model at `location`, which need not exist yet. */
async function runnableFolder(location: ModelLocation, cacheDir: string): Promise<string> {
  const kept = (name: string, version: string) =>
    join(versionsOf(cacheDir, name), `${version}-v${CONVERSION_VERSION}`);
  if (typeof location === "string") {
    const contents = await inspectFolder(location);
    if (!needsConversion(contents)) return location;
    if (contents.form === "safetensors") readArchitecture(contents.config);
    // Every installed copy of the package shares one conversion of the page model.
    const name =
      location === locate(PAGE_MODEL) ? "page-model" : `${basename(location)}-${shortHash([location])}`;
    return kept(name, await fingerprint(contents.files));
  }
  // An export that Hugging Face's tools have downloaded runs where it is.
  const snapshots = snapshotsOf(cacheDir, location.id);
  for (const folder of location.revision ? [join(snapshots, location.revision)] : await subfolders(snapshots))
    if (await isRunnable(folder)) return folder;
  return kept(location.id.replace("/", "--"), location.revision ?? "main");
}

/** The folder from which `model` runs, or nothing if it has yet to be downloaded or converted. */
export async function findModel(model: string, options: TaskOptions = {}): Promise<string | undefined> {
  const folder = await runnableFolder(locate(model), taskOf(options).cacheDir);
  return (await isRunnable(folder)) ? folder : undefined;
}

/** The folder from which `model` runs, after any download and conversion, which happen once. */
export async function prepareModel(model: string, options: TaskOptions = {}): Promise<string> {
  const [location, task] = [locate(model), taskOf(options)];
  const folder = await runnableFolder(location, task.cacheDir);
  if (await isRunnable(folder)) return folder;
  const versions = join(folder, "..");
  return exclusively(versions, task.signal, async () => {
    // Another program may have made it while this one waited.
    if (await isRunnable(folder)) return folder;
    const partial = `${versions}.partial`;
    const remove = (path: string) => rm(path, { recursive: true, force: true });
    try {
      await remove(partial);
      await writeModel(location, partial, [DTYPE], task);
      await remove(folder);
      await mkdir(versions, { recursive: true });
      await rename(partial, folder);
    } finally {
      await remove(partial);
    }
    await removeOldVersions(versions);
    return folder;
  });
}
