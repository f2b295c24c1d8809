import { resolve } from "node:path";
import { checkExport, checkOriginals } from "../../models/check-convertible";
import { convertModel } from "../../models/convert";
import type { Contents } from "../../models/required-files";
import { CONFIG, contentsOf, NOT_A_MODEL, originalFiles, WEIGHTS } from "../../models/required-files";
import type { Dtype } from "../../types/diagnostic";
import { DTYPE, inspectFolder, needsConversion, openFiles, type LocalFiles } from "./folder";
import { locate, openSource, taskOf } from "./source";
import type { ModelLocation, Source, TaskContext, TaskOptions } from "./source";
import { checkOutputFolder, writeAll } from "./output-folder";

/** The share of the progress that a download takes. */
const DOWNLOAD_SHARE = 0.8;

const partOf = (task: TaskContext, from: number, to: number): TaskContext => ({
  ...task,
  onProgress: (progress) => task.onProgress(from + (to - from) * progress),
});

const nameOf = (location: ModelLocation) => (typeof location === "string" ? location : location.id);

async function openModel(
  location: ModelLocation,
  task: TaskContext,
): Promise<{ source: Source; contents: Contents }> {
  const source = await openSource(location, task);
  const contents = await (typeof location === "string" ? inspectFolder(location) : contentsOf(source, DTYPE));
  if (contents.form === "unknown")
    throw new Error(`${nameOf(location)} has no onnx/model_${DTYPE}.onnx.${NOT_A_MODEL}`);
  return { source, contents };
}

/** Refuses a model that could not run, before any weights are fetched. */
async function openOriginals(location: ModelLocation, source: Source, adapterConfig?: unknown) {
  const paths = await originalFiles(source);
  if (!paths) throw new Error(`${nameOf(location)} has no ${WEIGHTS}.`);
  await checkOriginals(source, adapterConfig);
  return paths;
}

/** Has `source`'s files on disk while `use` runs, and shares the progress between the two. */
function withFiles(
  source: Source,
  paths: readonly string[],
  task: TaskContext,
  use: (files: LocalFiles, task: TaskContext) => Promise<void>,
) {
  const share = source.isRemote ? DOWNLOAD_SHARE : 0;
  return source.borrow(paths, partOf(task, 0, share), (files) => use(files, partOf(task, share, 1)));
}

const convert = (files: Map<string, Blob>, folder: string, task: TaskContext) =>
  writeAll(convertModel(files, task), folder, task.signal);

async function copy(files: LocalFiles, folder: string, { signal, onProgress }: TaskContext) {
  const blobs = [...(await openFiles(files))].sort(([a], [b]) => Number(a === CONFIG) - Number(b === CONFIG));
  const total = blobs.reduce((sum, [, { size }]) => sum + size, 0);
  let done = 0;
  await writeAll(blobs, folder, signal, ({ size }) => onProgress((done += size) / total));
}

/** Read whole, since a tuning run may replace an adapter while its base is being downloaded. */
async function readAdapter(files: LocalFiles) {
  const blobs = [...(await openFiles(files))];
  return Promise.all(
    blobs.map(async ([path, blob]) => [path, new Blob([await blob.arrayBuffer()])] as const),
  );
}

/** Writes a model into `folder` in a form that runs. Of an export, it takes those of `dtypes` that are there. */
export async function writeModel(
  location: ModelLocation,
  folder: string,
  dtypes: readonly Dtype[],
  task: TaskContext,
): Promise<void> {
  const { source, contents } = await openModel(location, task);
  if (!needsConversion(contents)) {
    await checkExport(source, contents.config);
    const paths = new Set(contents.paths);
    for (const dtype of dtypes)
      if (await source.has(`onnx/model_${dtype}.onnx`))
        for (const path of (await contentsOf(source, dtype)).paths) paths.add(path);
    return withFiles(source, [...paths], task, (files, rest) => copy(files, folder, rest));
  }
  if (!contents.base) {
    await checkOriginals(source, contents.adapterConfig);
    return withFiles(source, contents.paths, task, async (files, rest) =>
      convert(await openFiles(files), folder, rest),
    );
  }
  const base = await openSource(contents.base, task);
  const paths = await openOriginals(contents.base, base, contents.adapterConfig);
  const adapter = await source.borrow(contents.paths, partOf(task, 0, 0), readAdapter);
  return withFiles(base, paths, task, async (files, rest) =>
    convert(new Map([...(await openFiles(files)), ...adapter]), folder, rest),
  );
}

/** Writes `model` into `folder`, for a site to host: safetensors and adapters are converted, and an export is copied. */
export async function convertToFolder(
  model: string,
  folder: string,
  options: TaskOptions = {},
): Promise<void> {
  const [location, output] = [locate(model), resolve(folder)];
  await checkOutputFolder(output, location);
  await writeModel(location, output, ["q4", "q4f16"], taskOf(options));
}

/** A folder with the safetensors, config and tokenizer of `model`, or of its base if it is an adapter. They are kept. */
export async function originalsFolder(model: string, options: TaskOptions = {}): Promise<string> {
  const task = taskOf(options);
  const location = locate(model);
  const { source, contents } = await openModel(location, task);
  const base = contents.base ? await openSource(contents.base, task) : source;
  return base.keep(await openOriginals(contents.base ?? location, base, contents.adapterConfig), task);
}
