import { existsSync } from "node:fs";
import { mkdir, readFile, rename, rm, writeFile } from "node:fs/promises";
import { join } from "node:path";
import { fileURLToPath } from "node:url";
import { writeGraph } from "../../src/onnx/write";
import { llamaGraph, type LlamaConfig } from "./llama-graph";
import { openSafetensors } from "./safetensors";

const MODELS = fileURLToPath(new URL("../../.cache/models", import.meta.url));
const WEIGHTS = "model.safetensors";
const FILES = ["config.json", "generation_config.json", "tokenizer.json", "tokenizer_config.json", WEIGHTS];

export const GRAPHS = { q4: "onnx/model_q4.onnx", q8: "onnx/model_quantized.onnx" };

/** Returns the folder of a SmolLM2 model in transformers.js layout, after building any of `dtypes` that it lacks. */
export async function ensureModel(
  name = "SmolLM2-360M-Instruct",
  dtypes: readonly (keyof typeof GRAPHS)[] = ["q4"],
): Promise<string> {
  const folder = join(MODELS, name);
  const missing = dtypes.filter((dtype) => !existsSync(join(folder, GRAPHS[dtype])));
  if (missing.length === 0) return folder;

  console.error(`Downloading ${name} and converting it to ONNX. This happens once.`);
  await mkdir(join(folder, "onnx"), { recursive: true });
  for (const file of FILES) {
    await download(`https://huggingface.co/HuggingFaceTB/${name}/resolve/main/${file}`, join(folder, file));
  }
  const config = JSON.parse(await readFile(join(folder, "config.json"), "utf8")) as LlamaConfig;
  const weights = await openSafetensors(join(folder, WEIGHTS));
  for (const dtype of missing) {
    const { graph } = await writeGraph(
      await llamaGraph(config, weights, { eightBits: dtype === "q8" }),
      Infinity,
    );
    await writeWhole(join(folder, GRAPHS[dtype]), graph);
  }
  await rm(join(folder, WEIGHTS));
  return folder;
}

/** Written aside and then renamed, so that a file that exists is whole. */
async function writeWhole(path: string, content: Parameters<typeof writeFile>[1]): Promise<void> {
  await writeFile(`${path}.partial`, content);
  await rename(`${path}.partial`, path);
}

async function download(url: string, path: string): Promise<void> {
  const response = await fetch(url);
  if (!response.ok || !response.body) throw new Error(`${url} answered ${response.status}.`);
  await writeWhole(path, response.body);
}
