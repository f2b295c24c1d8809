import { expect, test } from "vitest";
import { peerFiles } from "../../bench/peer-model";
import { readGraph } from "../../src/onnx/read";
import {
  checkpoint,
  CONFIGS,
  converted,
  graphOf,
  json,
  logitsOf,
  relativeError,
  safetensors,
  TOKENS,
} from "../models/support";
import { randomWeights } from "../support/tiny-model";

const MATRIX = "base_model.model.model.layers.0.shared_mlp.input_linear";

function withAdapter(files) {
  const half = (name, shape) => ({ [`${MATRIX}.${name}.weight`]: randomWeights(name, shape) });
  return new Map([
    ...files,
    ["adapter_config.json", json({ r: 2, lora_alpha: 10 })],
    ["adapter_model.safetensors", safetensors({ ...half("lora_A", [2, 64]), ...half("lora_B", [256, 2]) })],
  ]);
}

test("the peer's graph is the same model as ours, adapter included, within its coarser activations", async () => {
  const base = checkpoint(CONFIGS.granite);
  const files = await peerFiles(withAdapter(base));
  const graph = await readGraph(files.get("onnx/model_quantized.onnx"), (name) => files.get(`onnx/${name}`));
  const peer = await logitsOf(graph);
  async function errorFrom(originals) {
    const ours = await logitsOf(await graphOf(await converted(originals)));
    // Our vocabulary is padded.
    const width = ours.length / TOKENS.length;
    return relativeError(
      peer,
      ours.filter((_, at) => at % width < CONFIGS.granite.vocab_size),
    );
  }
  expect(await errorFrom(withAdapter(base))).toBeLessThan(0.1);
  expect(await errorFrom(base)).toBeGreaterThan(0.2);
});
