import { existsSync, realpathSync } from "node:fs";
import { mkdir, readdir, rename, rm, writeFile } from "node:fs/promises";
import { dirname, join, resolve } from "node:path";
import { CONFIG, OPTIONAL_FILES, WEIGHTS } from "../../models/required-files";
import type { ModelLocation } from "./source";

/** The graphs and data files that `writeModel` can write. */
const OWN_GRAPH = /^onnx\/model_(q4|q4f16|q8)\.onnx(_data(_\d+)?)?$/;

const namesIn = async (folder: string): Promise<string[]> => (existsSync(folder) ? readdir(folder) : []);

const graphsIn = async (folder: string) =>
  (await namesIn(join(folder, "onnx"))).map((name) => `onnx/${name}`);

/** An earlier model's chat template, or its graph for another device, would be taken for the new model's. */
async function removeLeftovers(folder: string, written: readonly string[]) {
  const graphs = (await graphsIn(folder)).filter((path) => OWN_GRAPH.test(path));
  for (const path of [...OPTIONAL_FILES, ...graphs])
    if (!written.includes(path)) await rm(join(folder, path), { force: true });
}

/**
 * Writes aside and then renames, so that a file that exists is whole. The config must come last: any other file
 * removes it, so that a folder that held another model never looks whole while it is half replaced.
 */
export async function writeModelFile(
  folder: string,
  path: string,
  content: Blob,
  signal: AbortSignal,
): Promise<void> {
  const file = join(folder, path);
  await mkdir(dirname(file), { recursive: true });
  await writeFile(`${file}.partial`, content.stream(), { signal });
  await rm(join(folder, CONFIG), { force: true });
  await rename(`${file}.partial`, file);
}

/** `files` must end with the config. */
export async function writeAll(
  files: AsyncIterable<readonly [string, Blob]> | Iterable<readonly [string, Blob]>,
  folder: string,
  signal: AbortSignal,
  onWritten?: (content: Blob) => void,
) {
  const written: string[] = [];
  for await (const [path, content] of files) {
    if (path === CONFIG) await removeLeftovers(folder, written);
    await writeModelFile(folder, path, content, signal);
    written.push(path);
    onWritten?.(content);
  }
}

/** Whether `output` is the model's own `location`, or holds weights or a config that `writeModel` cannot have written. */
async function isSomeoneElses(output: string, location?: ModelLocation): Promise<boolean> {
  const [names, graphs] = await Promise.all([namesIn(output), graphsIn(output)]);
  if (names.length === 0) return false;
  const isOnDisk = typeof location === "string" && existsSync(location);
  if (isOnDisk && realpathSync.native(location) === realpathSync.native(output)) return true;
  if (names.some((name) => name.startsWith(WEIGHTS))) return true;
  const hasOtherGraphs = graphs.some((path) => path.endsWith(".onnx") && !OWN_GRAPH.test(path));
  return names.includes(CONFIG) && (graphs.length === 0 || hasOtherGraphs);
}

/** Throws if `folder` is no place to write a model to. `source` is where that model comes from, if it exists yet. */
export async function checkOutputFolder(folder: string, source?: ModelLocation): Promise<void> {
  const output = resolve(folder);
  if (await isSomeoneElses(output, source))
    throw new Error(`Writing to ${output} would replace its ${CONFIG}. Give another folder.`);
}
