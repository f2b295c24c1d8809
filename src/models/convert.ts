import { TYPE } from "../onnx/onnx";
import { writeGraph } from "../onnx/write";
import { nextTask } from "../shared/next-task";
import { ADAPTER_CONFIG, ADAPTER_WEIGHTS, CONFIG, OPTIONAL_FILES, TOKENIZER_FILES } from "./required-files";
import { BLOCK, readArchitecture, type Architecture } from "./architecture";
import { DataFiles } from "./data-files";
import { eightBitGraph } from "./eight-bit-graph";
import { readJson, requireFile, type ModelFiles } from "./files";
import { openLora } from "./lora";
import { quantize } from "./quantize";
import { rotaryTable } from "./rotary";
import { openSafetensors, requireTensor, type StoredTensors } from "./safetensors";
import {
  layerMatrices,
  layerProducts,
  norms,
  paddedVocabulary,
  stackName,
  tables,
  type Matrix,
} from "./weight-layout";

export interface ConvertOptions {
  readonly signal?: AbortSignal;
  /** Takes the share of the weights that are done. */
  readonly onProgress?: (progress: number) => void;
}

type Json = Readonly<Record<string, unknown>>;

const GRAPH = "model_q8.onnx";

/** Each shard's header names its own tensors, so the index of shards is not needed. */
async function openCheckpoint(files: ModelFiles): Promise<StoredTensors> {
  const shards = [...files].filter(([path]) => path.endsWith(".safetensors") && path !== ADAPTER_WEIGHTS);
  if (shards.length === 0) throw new Error("The model has no model.safetensors.");
  const opened = await Promise.all(shards.map(([path, file]) => openSafetensors(path, file)));
  return new Map(opened.flatMap((tensors) => [...tensors]));
}

async function openAdapter(files: ModelFiles, architecture: Architecture) {
  if (!files.has(ADAPTER_CONFIG) && !files.has(ADAPTER_WEIGHTS)) return undefined;
  const config = Object(await readJson(files, ADAPTER_CONFIG)) as Json;
  const tensors = await openSafetensors(ADAPTER_WEIGHTS, requireFile(files, ADAPTER_WEIGHTS));
  return { format: config.local_agent_format, lora: openLora(config, tensors, layerMatrices(architecture)) };
}

const readVector = (checkpoint: StoredTensors, name: string, length: number) =>
  requireTensor(checkpoint, name, [length], "The model").read();

async function addVectors(data: DataFiles, architecture: Architecture, checkpoint: StoredTensors) {
  for (const [name, length] of norms(architecture))
    data.add(
      `${name}.weight`,
      TYPE.float32,
      [length],
      await readVector(checkpoint, `${name}.weight`, length),
    );
  const { rotary, positions, headWidth } = architecture;
  const dims = [positions, headWidth / 2] as const;
  for (const wave of ["cos", "sin"] as const)
    data.add(`rotary.${wave}.weight`, TYPE.float32, dims, rotaryTable(rotary, ...dims, wave));
}

const convertedConfig = (config: Json, architecture: Architecture, dataFiles: number, format: unknown) => ({
  ...config,
  // For `granitemoehybrid`, transformers.js would set up the state of mamba layers.
  model_type: architecture.family,
  architectures: undefined,
  head_dim: architecture.headWidth,
  num_key_value_heads: architecture.kvHeads,
  vocab_size: paddedVocabulary(architecture),
  max_position_embeddings: architecture.positions,
  local_agent: { dtype: "q8", format },
  "transformers.js_config": { use_external_data_format: { [GRAPH]: dataFiles } },
});

/**
 * Turns safetensors, and a LoRA adapter if there is one among `files`, into a model folder with 8-bit weights.
 * It holds one data file in memory at a time. The config comes last, so a folder that has one is whole.
 */
export async function* convertModel(
  files: ModelFiles,
  { signal, onProgress }: ConvertOptions = {},
): AsyncIterable<readonly [path: string, content: Blob]> {
  const config = await readJson<Json>(files, CONFIG);
  const architecture = readArchitecture(config);
  const copied = [...TOKENIZER_FILES, ...OPTIONAL_FILES.filter((path) => files.has(path))].map(
    (path) => [path, requireFile(files, path)] as const,
  );
  const checkpoint = await openCheckpoint(files);
  const adapter = await openAdapter(files, architecture);
  const products = [...tables(architecture).map((table) => [table]), ...layerProducts(architecture)];
  const stored = ({ source, columns }: Matrix) =>
    requireTensor(checkpoint, `${source.name}.weight`, [source.rows, columns], "The model");
  // A missing matrix is reported before any work is done.
  products.flat().forEach(stored);

  const total = products.flat().reduce((sum, { rows, columns }) => sum + rows * columns, 0);
  let done = 0;
  async function onRead(weights: number) {
    onProgress?.((done += weights) / total);
    await nextTask();
    signal?.throwIfAborted();
  }

  const data = new DataFiles(GRAPH);
  await addVectors(data, architecture, checkpoint);
  for (const matrices of products) {
    const [values, scales, biases]: [Uint8Array[], Float32Array[], Float32Array[]] = [[], [], []];
    for (const matrix of matrices) {
      const rounded = await quantize(matrix, stored(matrix), await adapter?.lora(matrix), onRead);
      values.push(rounded.values);
      scales.push(rounded.scales);
      if (!matrix.hasBias) continue;
      const bias = await readVector(checkpoint, `${matrix.name}.bias`, matrix.rows);
      biases.push(bias.map((value) => value * matrix.multiplier));
    }
    const name = stackName(matrices.map((matrix) => matrix.name));
    const rows = matrices.reduce((sum, matrix) => sum + matrix.rows, 0);
    if (biases.length > 0) data.add(`${name}.bias`, TYPE.float32, [rows], ...biases);
    data.add(`${name}.scales`, TYPE.float32, [rows, 1], ...scales);
    data.add(`${name}.weight`, TYPE.uint8, [rows, matrices[0]!.columns / BLOCK, BLOCK], ...values);
    if (data.isFull || matrices === products.at(-1)) yield data.close();
  }

  const { graph } = await writeGraph(eightBitGraph(architecture, data.tensors));
  yield [`onnx/${GRAPH}`, new Blob([graph as Uint8Array<ArrayBuffer>])];
  yield* copied;
  const converted = convertedConfig(config, architecture, data.count, adapter?.format);
  yield [CONFIG, new Blob([JSON.stringify(converted, null, 2)])];
  onProgress?.(1);
}
