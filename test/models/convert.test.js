import { describe, expect, test } from "vitest";
import { KvCache } from "../../src/engine/kv-cache";
import { loadModel } from "../../src/engine/load-model";
import { convertedBytes } from "../../src/models/weight-layout";
import { nodesOf } from "../../src/onnx/builder";
import { rewrite } from "../../src/onnx/rewrite";
import { requiredFiles } from "../../src/models/required-files";
import {
  checkpoint,
  CONFIGS,
  converted,
  graphOf,
  logitsOf,
  relativeError,
  safetensors,
  tensorsOf,
  TOKENS,
} from "./support";

const logitsFrom = async (files) => logitsOf(await graphOf(await converted(files)));
const scaled = ({ shape, values }, factor) => ({ shape, values: values.map((value) => value * factor) });

describe.each(Object.entries(CONFIGS))("%s", (_, config) => {
  test("becomes a whole folder of the size foretold, with its config last", async () => {
    const progress = [];
    const files = await converted(checkpoint(config), { onProgress: (share) => progress.push(share) });
    const written = JSON.parse(await files.get("config.json").text());
    expect([...files.keys()].at(-1)).toBe("config.json");
    expect([...files.keys()].sort()).toEqual(requiredFiles(written, "q4f16").sort());
    expect(files.get("onnx/model_q8.onnx_data").size).toBe(convertedBytes(config));
    expect(progress).toEqual(progress.toSorted((a, b) => a - b));
    expect(progress.at(-1)).toBe(1);
  });

  test("stays close with activations in one term", async () => {
    const files = await converted(checkpoint(config));
    const graph = await graphOf(files);
    const traits = await rewrite(graph, "wasm", () => {}, 1);
    expect(nodesOf(graph, "DequantizeLinear")).toEqual([]);
    expect(relativeError(await logitsOf(graph, traits), await logitsOf(await graphOf(files)))).toBeLessThan(
      0.1,
    );
  });

  test("gives the same logits as it stands, rewritten for WASM, and in the engine under Node", async () => {
    const files = await converted(checkpoint(config));
    const stock = await logitsOf(await graphOf(files));

    const graph = await graphOf(files);
    const traits = await rewrite(graph, "wasm", () => {});
    expect(nodesOf(graph, "MatMulNBits")).toEqual([]);
    expect(relativeError(await logitsOf(graph, traits), stock)).toBeLessThan(0.005);

    const options = {
      files,
      backend: "native",
      dtype: "q4f16",
      rewrite: true,
      signal: AbortSignal.any([]),
      onProgress() {},
    };
    const loaded = await loadModel(options, JSON.parse(await files.get("config.json").text()), TOKENS);
    const rows = await loaded.forward(new KvCache(), TOKENS, TOKENS.length);
    await loaded.release();
    expect(loaded.abilities).toEqual({ longestPass: 128, rollsBack: true });
    expect(
      relativeError(
        rows.flatMap((row) => [...row]),
        stock,
      ),
    ).toBeLessThan(0.02);
  });
});

test("Granite equals the Llama that has its multipliers in its weights", async () => {
  const granite = tensorsOf(CONFIGS.granite);
  const table = granite["model.embed_tokens.weight"];
  const llama = {
    ...granite,
    "model.embed_tokens.weight": scaled(table, 12),
    "lm_head.weight": scaled(table, 1 / 4),
  };
  for (const layer of ["model.layers.0", "model.layers.1"]) {
    const of = (name) => granite[`${layer}.${name}.weight`];
    const half = (at) => ({
      shape: [128, 64],
      values: of("shared_mlp.input_linear").values.slice(at * 8192, (at + 1) * 8192),
    });
    Object.assign(llama, {
      [`${layer}.self_attn.q_proj.weight`]: scaled(of("self_attn.q_proj"), 0.125 * Math.sqrt(16)),
      [`${layer}.self_attn.o_proj.weight`]: scaled(of("self_attn.o_proj"), 0.3),
      [`${layer}.mlp.gate_proj.weight`]: half(0),
      [`${layer}.mlp.up_proj.weight`]: half(1),
      [`${layer}.mlp.down_proj.weight`]: scaled(of("shared_mlp.output_linear"), 0.3),
    });
  }
  const expected = await logitsFrom(checkpoint(CONFIGS.llama, llama));
  expect(relativeError(await logitsFrom(checkpoint(CONFIGS.granite)), expected)).toBeLessThan(0.001);
});

test("each weight is rounded to the nearest step of its row", async () => {
  const name = "model.layers.1.mlp.down_proj";
  const { tensors } = await graphOf(await converted(checkpoint(CONFIGS.llama)));
  const bytes = new Uint8Array(await tensors.get(`${name}.weight`).data.arrayBuffer());
  const scales = new Float32Array(await tensors.get(`${name}.scales`).data.arrayBuffer());
  const errors = tensorsOf(CONFIGS.llama)[`${name}.weight`].values.map((value, at) =>
    Math.abs(value / scales[at >> 7] - (bytes[at] - 128)),
  );
  expect(Math.max(...errors)).toBeLessThan(0.501);
  expect(Math.min(...bytes)).toBe(1);
  expect(Math.max(...bytes)).toBe(255);
});

test("BF16, F16, F32 and shards of the same values give the same bytes", async () => {
  const coarse = Object.entries(tensorsOf(CONFIGS.llama)).map(([name, { shape, values }]) => [
    name,
    { shape, values: values.map((value) => Math.round(value * 256) / 256 || 0) },
  ]);
  const whole = (dtype) => checkpoint(CONFIGS.llama, Object.fromEntries(coarse), dtype);
  const sharded = whole();
  sharded.delete("model.safetensors");
  sharded.set("model-1.safetensors", safetensors(Object.fromEntries(coarse.slice(0, 7))));
  sharded.set("model-2.safetensors", safetensors(Object.fromEntries(coarse.slice(7))));

  const dataOf = async (files) =>
    Buffer.from(await (await converted(files)).get("onnx/model_q8.onnx_data").arrayBuffer());
  const expected = await dataOf(whole());
  for (const files of [whole("BF16"), whole("F16"), sharded])
    expect((await dataOf(files)).equals(expected)).toBe(true);
});

test("a conversion lets a timer stop it", async () => {
  const stop = new AbortController();
  const onProgress = () => setTimeout(() => stop.abort());
  const config = { ...CONFIGS.llama, vocab_size: 50_000 };
  await expect(converted(checkpoint(config), { signal: stop.signal, onProgress })).rejects.toMatchObject({
    name: "AbortError",
  });
});

describe("a checkpoint is refused, with the cause", () => {
  const NAME = "model.layers.1.mlp.up_proj.weight";
  const { [NAME]: up, ...others } = tensorsOf(CONFIGS.llama);
  const whole = safetensors({ ...others, [NAME]: up });

  test.each([
    ["has no tensor model.layers.1.mlp.up_proj.weight", safetensors(others)],
    [
      "is 64 × 128, where 128 × 64 is needed",
      safetensors({ ...others, [NAME]: { ...up, shape: [64, 128] } }),
    ],
    ["not finite", safetensors({ ...others, [NAME]: { ...up, values: up.values.with(70, NaN) } })],
    ["is stored as I32", safetensors({ ...others, [NAME]: up }, "I32")],
    ["is cut short", whole.slice(0, whole.size - 1)],
    ["is not a safetensors file", new Blob(["version https://git-lfs.github.com/spec/v1"])],
  ])("%s", async (message, weights) => {
    await expect(converted(checkpoint(CONFIGS.llama).set("model.safetensors", weights))).rejects.toThrow(
      message,
    );
  });
});
