import { CONFIG, type Folder } from "./required-files";
import { readArchitecture } from "./architecture";
import { CHAT_TEMPLATE, ModelError, requireChatTemplate, TOKENIZER_CONFIG } from "./files";
import { readLoraSettings } from "./lora";

async function checkTemplate(folder: Folder): Promise<void> {
  if (!(await folder.has(CHAT_TEMPLATE))) requireChatTemplate(await folder.json(TOKENIZER_CONFIG));
}

/** Refuses the safetensors in `folder`, or the adapter to be merged into them, without reading any weights. */
export async function checkOriginals(folder: Folder, adapterConfig?: unknown): Promise<void> {
  readArchitecture(await folder.json(CONFIG));
  if (adapterConfig !== undefined) readLoraSettings(Object(adapterConfig) as Record<string, unknown>);
  await checkTemplate(folder);
}

/** The layers whose whole state is keys and values. */
const ATTENTION = ["attention", "full_attention", "sliding_attention"];

/** Refuses an ONNX export that the engine could not run, without reading its graph. */
export async function checkExport(folder: Folder, config: unknown): Promise<void> {
  const { layer_types, layers_block_type, mamba_d_state } = Object(config) as Record<string, unknown>;
  // A hybrid that lists no layers, such as Falcon-H1, has Mamba in every one.
  const layers = [layer_types ?? layers_block_type ?? (mamba_d_state ? "mamba" : [])].flat();
  const other = layers.find((kind) => typeof kind === "string" && !ATTENTION.includes(kind));
  if (other) throw new ModelError(`it has ${JSON.stringify(other)} layers, and only attention is supported.`);
  await checkTemplate(folder);
}
