import { existsSync, openAsBlob } from "node:fs";
import { readFile, stat } from "node:fs/promises";
import { join } from "node:path";
import { contentsOf, NOT_A_MODEL, type Contents, type Folder } from "../../models/required-files";

/** ONNX Runtime's CPU kernels gain nothing from fp16. */
export const DTYPE = "q4";

/** Where each of a model's files lies on disk, by its path in the model's folder. */
export type LocalFiles = ReadonlyMap<string, string>;

export const diskFolder = (folder: string): Folder => ({
  has: (path) => existsSync(join(folder, path)),
  async json(path) {
    const file = join(folder, path);
    if (!existsSync(file)) return undefined;
    const text = new TextDecoder().decode(await readFile(file));
    try {
      return JSON.parse(text) as unknown;
    } catch (cause) {
      throw new Error(`${file} is not valid JSON.`, { cause });
    }
  },
});

export const missingFiles = (folder: string, paths: readonly string[]) =>
  paths.filter((path) => !existsSync(join(folder, path)));

export function requireFiles(folder: string, paths: readonly string[], hint = ""): LocalFiles {
  const missing = missingFiles(folder, paths);
  if (missing.length > 0) throw new Error(`The model in ${folder} has no ${missing.join(", ")}.${hint}`);
  return new Map(paths.map((path) => [path, join(folder, path)]));
}

/** What a folder holds. Throws if that is not a whole model or adapter. */
export async function inspectFolder(folder: string): Promise<Contents & { files: LocalFiles }> {
  if (!existsSync(folder)) throw new Error(`There is no folder ${folder}. A hub id has the form owner/name.`);
  const contents = await contentsOf(diskFolder(folder), DTYPE);
  return {
    ...contents,
    files: requireFiles(folder, contents.paths, contents.form === "unknown" ? NOT_A_MODEL : ""),
  };
}

export const needsConversion = ({ form }: Contents) => form === "safetensors" || form === "adapter";

async function openFile(file: string): Promise<Blob> {
  const [blob, { size }] = await Promise.all([openAsBlob(file), stat(file)]);
  // Node keeps only the lowest 32 bits of a Blob's size.
  if (blob.size !== size)
    throw new Error(`${file} is too large for Node to open. Save it in shards under 4 GiB.`);
  return blob;
}

/** Blobs that refer to the disk, so that only what is needed at a time is read. */
export const openFiles = async (files: LocalFiles): Promise<Map<string, Blob>> =>
  new Map(await Promise.all([...files].map(async ([path, file]) => [path, await openFile(file)] as const)));
