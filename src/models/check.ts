import { CONFIG, type Folder } from "../store/model-files";
import { readArchitecture } from "./architecture";
import { CHAT_TEMPLATE, requireChatTemplate, TOKENIZER_CONFIG } from "./files";
import { readLoraSettings } from "./lora";

/** Refuses the safetensors in `folder`, or the adapter to be merged into them, without reading any weights. */
export async function checkOriginals(folder: Folder, adapterConfig?: unknown): Promise<void> {
  readArchitecture(await folder.json(CONFIG));
  if (adapterConfig !== undefined) readLoraSettings(Object(adapterConfig) as Record<string, unknown>);
  if (!(await folder.has(CHAT_TEMPLATE))) requireChatTemplate(await folder.json(TOKENIZER_CONFIG));
}
