import { CHAT_TEMPLATE, isConverted, TOKENIZER_CONFIG } from "./files";
import { isHubId } from "./hub-id";
import type { Dtype } from "../types/diagnostic";

export const CONFIG = "config.json";
export const WEIGHTS = "model.safetensors";
export const ADAPTER_CONFIG = "adapter_config.json";
export const ADAPTER_WEIGHTS = "adapter_model.safetensors";
export const ADAPTER_FILES = [ADAPTER_CONFIG, ADAPTER_WEIGHTS];
export const OPTIONAL_FILES = ["generation_config.json", CHAT_TEMPLATE];
export const TOKENIZER_FILES = ["tokenizer.json", TOKENIZER_CONFIG];

/** Follows a message that names the graph that a folder lacks. */
export const NOT_A_MODEL = ` There is no ${WEIGHTS} or adapter either.`;

const TEXT_FILES = [CONFIG, ...TOKENIZER_FILES];
const SHARD_INDEX = `${WEIGHTS}.index.json`;

/** As in transformers.js. */
const MAX_DATA_FILES = 100;

type Count = boolean | number;

interface ExportConfig {
  readonly "transformers.js_config"?: { readonly use_external_data_format?: Count | Record<string, Count> };
}

/** A model's folder, wherever it is: on the hub, on a web server or on disk. */
export interface Folder {
  has(path: string): boolean | Promise<boolean>;
  /** A file's parsed content, or undefined if there is no such file. */
  json(path: string): Promise<unknown>;
}

/** The hub model that an adapter was trained on. */
export interface BaseModel {
  readonly id: string;
  readonly revision?: string;
}

export interface Contents {
  /** A graph of that dtype, weights to convert, an adapter for `base`, or nothing that is known. */
  readonly form: Dtype | "q8" | "safetensors" | "adapter" | "unknown";
  /** The optional files that are there, and then the required ones, which the caller must check for. */
  readonly paths: readonly string[];
  readonly config?: unknown;
  readonly adapterConfig?: unknown;
  readonly base?: BaseModel;
}

function dataFileCount(config: unknown, graph: string): number {
  const declared = (config as ExportConfig | null)?.["transformers.js_config"]?.use_external_data_format ?? 0;
  const count = Number(typeof declared === "object" ? (declared[graph] ?? declared.model ?? 0) : declared);
  if (Number.isInteger(count) && count >= 0 && count <= MAX_DATA_FILES) return count;
  throw new Error(`use_external_data_format in ${CONFIG} must count from 0 to ${MAX_DATA_FILES} files.`);
}

/** The files that a graph cannot run without, given its parsed config. A converted model has only one dtype. */
export function requiredFiles(config: unknown, dtype: Dtype): string[] {
  const graph = `model_${isConverted(config) ? "q8" : dtype}.onnx`;
  const data = Array.from(
    { length: dataFileCount(config, graph) },
    (_, index) => `onnx/${graph}_data${index ? `_${index}` : ""}`,
  );
  return [...TEXT_FILES, `onnx/${graph}`, ...data];
}

async function weightFiles(folder: Folder): Promise<string[] | undefined> {
  if (await folder.has(WEIGHTS)) return [WEIGHTS];
  const index = (await folder.json(SHARD_INDEX)) as { weight_map?: object } | null | undefined;
  if (index === undefined) return undefined;
  const shards = [...new Set(Object.values(index?.weight_map ?? {}).map(String))].sort();
  // Any other name could lead out of the folder.
  const arePlain = shards.every((name) => /^[\w.-]+\.safetensors$/.test(name));
  if (shards.length > 0 && arePlain) return [SHARD_INDEX, ...shards];
  throw new Error(`weight_map in ${SHARD_INDEX} must name .safetensors files in the same folder.`);
}

/** The base that a parsed `adapter_config.json` names. */
export function baseOf(adapterConfig: unknown): BaseModel {
  const { base_model_name_or_path: id, revision } = Object(adapterConfig) as Record<string, unknown>;
  if (typeof id !== "string" || !isHubId(id)) {
    throw new Error(`base_model_name_or_path in ${ADAPTER_CONFIG} must be a hub id, such as owner/name.`);
  }
  return { id, revision: (typeof revision === "string" && revision) || undefined };
}

async function withOptional(folder: Folder, required: string[]) {
  const present = await Promise.all(OPTIONAL_FILES.map(async (path) => folder.has(path)));
  return [...OPTIONAL_FILES.filter((_, at) => present[at]), ...required];
}

/** A folder's safetensors and what describes them, whatever else it holds. */
export async function originalFiles(folder: Folder): Promise<string[] | undefined> {
  const weights = await weightFiles(folder);
  return weights && withOptional(folder, [...TEXT_FILES, ...weights]);
}

/** What kind of model a folder holds, and which of its files that takes. A graph wins over safetensors. */
export async function contentsOf(folder: Folder, dtype: Dtype): Promise<Contents> {
  const config = await folder.json(CONFIG);
  const required = requiredFiles(config, dtype);
  const hasGraph = (of: Dtype) => folder.has(`onnx/model_${of}.onnx`);
  // Any device runs q4, so a folder that has it is an export even when it lacks the dtype asked for.
  if (isConverted(config) || (await hasGraph(dtype)) || (await hasGraph("q4"))) {
    return { form: isConverted(config) ? "q8" : dtype, config, paths: await withOptional(folder, required) };
  }
  const [originals, adapterConfig] = await Promise.all([originalFiles(folder), folder.json(ADAPTER_CONFIG)]);
  const adapterFiles = adapterConfig === undefined ? [] : ADAPTER_FILES;
  if (originals)
    return { form: "safetensors", config, adapterConfig, paths: [...adapterFiles, ...originals] };
  if (adapterConfig !== undefined)
    return { form: "adapter", adapterConfig, base: baseOf(adapterConfig), paths: adapterFiles };
  return { form: "unknown", paths: [CONFIG, `onnx/model_${dtype}.onnx`] };
}
