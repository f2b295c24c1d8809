import { existsSync } from "node:fs";
import { mkdir, readFile, rename, rm, writeFile } from "node:fs/promises";
import { join } from "node:path";
import { fileURLToPath } from "node:url";
import { writeGraph } from "../../src/worker/graph/write";
import { llamaGraph, type LlamaConfig } from "./llama-graph";
import { openSafetensors } from "./safetensors";

const MODELS = fileURLToPath(new URL("../../.cache/models", import.meta.url));
const WEIGHTS = "model.safetensors";
const FILES = ["config.json", "generation_config.json", "tokenizer.json", "tokenizer_config.json", WEIGHTS];

/** Returns the folder of a SmolLM2 model in transformers.js layout, which it first builds if there is none. */
export async function ensureModel(name = "SmolLM2-360M-Instruct"): Promise<string> {
  const folder = join(MODELS, name);
  if (existsSync(folder)) return folder;

  console.log(`Downloading ${name} and converting it to ONNX. This happens once.`);
  // Built aside and then renamed, so that a folder that exists is whole.
  const draft = `${folder}.partial`;
  await mkdir(join(draft, "onnx"), { recursive: true });
  for (const file of FILES) {
    await download(`https://huggingface.co/HuggingFaceTB/${name}/resolve/main/${file}`, join(draft, file));
  }
  const config = JSON.parse(await readFile(join(draft, "config.json"), "utf8")) as LlamaConfig;
  const { graph } = await writeGraph(
    await llamaGraph(config, await openSafetensors(join(draft, WEIGHTS))),
    Infinity,
  );
  await writeFile(join(draft, "onnx/model_q4.onnx"), graph);
  await rm(join(draft, WEIGHTS));
  await rename(draft, folder);
  return folder;
}

async function download(url: string, path: string): Promise<void> {
  const response = await fetch(url);
  if (!response.ok || !response.body) throw new Error(`${url} answered ${response.status}.`);
  await writeFile(path, response.body);
}
