import type { Dtype } from "../types/diagnostic";

export const CONFIG = "config.json";

export const OPTIONAL_FILES = ["generation_config.json", "chat_template.jinja"];

/** As in transformers.js. */
const MAX_DATA_FILES = 100;

type Count = boolean | number;

interface Config {
  readonly "transformers.js_config"?: { readonly use_external_data_format?: Count | Record<string, Count> };
}

function dataFileCount(config: unknown, graph: string): number {
  const declared = (config as Config | null)?.["transformers.js_config"]?.use_external_data_format ?? 0;
  const count = Number(typeof declared === "object" ? (declared[graph] ?? declared.model ?? 0) : declared);
  if (Number.isInteger(count) && count >= 0 && count <= MAX_DATA_FILES) return count;
  throw new Error(`use_external_data_format in ${CONFIG} must count from 0 to ${MAX_DATA_FILES} files.`);
}

/** The files that a model cannot run without, given its parsed config. */
export function requiredFiles(config: unknown, dtype: Dtype): string[] {
  const graph = `model_${dtype}.onnx`;
  const data = Array.from(
    { length: dataFileCount(config, graph) },
    (_, index) => `onnx/${graph}_data${index ? `_${index}` : ""}`,
  );
  return [CONFIG, "tokenizer.json", "tokenizer_config.json", `onnx/${graph}`, ...data];
}
