import { existsSync, openAsBlob } from "node:fs";
import { readFile } from "node:fs/promises";
import { join } from "node:path";
import { CONFIG, OPTIONAL_FILES, requiredFiles } from "../store/model-files";

/** ONNX Runtime's CPU kernels gain nothing from fp16. */
export const DTYPE = "q4";

async function readConfig(folder: string): Promise<unknown> {
  const path = join(folder, CONFIG);
  if (!existsSync(path)) return {};
  const text = new TextDecoder().decode(await readFile(path));
  try {
    return JSON.parse(text);
  } catch (cause) {
    throw new Error(`${path} is not valid JSON.`, { cause });
  }
}

const required = async (folder: string) => requiredFiles(await readConfig(folder), DTYPE);

export const missingFiles = async (folder: string): Promise<string[]> =>
  (await required(folder)).filter((path) => !existsSync(join(folder, path)));

/** The model's files as Blobs that refer to the disk, so that the engine reads only what it needs at a time. */
export async function openFolder(folder: string): Promise<Map<string, Blob>> {
  const optional = OPTIONAL_FILES.filter((path) => existsSync(join(folder, path)));
  const paths = [...optional, ...(await required(folder))];
  return new Map(
    await Promise.all(paths.map(async (path) => [path, await openAsBlob(join(folder, path))] as const)),
  );
}
