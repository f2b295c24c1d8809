import { env, InferenceSession, Tensor } from "onnxruntime-web";
import { convertModel } from "../../src/models/convert";
import { readGraph } from "../../src/onnx/read";
import { writeGraph } from "../../src/onnx/write";
import { randomWeights, TINY_CONFIG, TOKENIZER, TOKENIZER_CONFIG } from "../support/tiny-model";

export const CONFIGS = {
  llama: { ...TINY_CONFIG, tie_word_embeddings: false },
  qwen2: { ...TINY_CONFIG, model_type: "qwen2" },
  qwen3: { ...TINY_CONFIG, model_type: "qwen3", head_dim: 32 },
  granite: {
    ...TINY_CONFIG,
    ...{
      model_type: "granitemoehybrid",
      layer_types: ["attention", "attention"],
      position_embedding_type: "rope",
    },
    ...{ shared_intermediate_size: 128, embedding_multiplier: 12, attention_multiplier: 0.125 },
    ...{ residual_multiplier: 0.3, logits_scaling: 4 },
  },
};

/** A checkpoint's tensors, by the names that Python's transformers gives them. */
export function tensorsOf({ model_type: type, head_dim: head = 16, vocab_size, tie_word_embeddings }) {
  const layer = {
    "input_layernorm.weight": [64],
    "post_attention_layernorm.weight": [64],
    "self_attn.q_proj.weight": [4 * head, 64],
    "self_attn.k_proj.weight": [2 * head, 64],
    "self_attn.v_proj.weight": [2 * head, 64],
    "self_attn.o_proj.weight": [64, 4 * head],
    ...(type === "qwen2" && {
      "self_attn.q_proj.bias": [64],
      "self_attn.k_proj.bias": [32],
      "self_attn.v_proj.bias": [32],
    }),
    ...(type === "qwen3" && { "self_attn.q_norm.weight": [head], "self_attn.k_norm.weight": [head] }),
    ...(type === "granitemoehybrid"
      ? { "shared_mlp.input_linear.weight": [256, 64], "shared_mlp.output_linear.weight": [64, 128] }
      : {
          "mlp.gate_proj.weight": [128, 64],
          "mlp.up_proj.weight": [128, 64],
          "mlp.down_proj.weight": [64, 128],
        }),
  };
  const shapes = [
    ["model.embed_tokens.weight", [vocab_size, 64]],
    ["model.norm.weight", [64]],
    ...(tie_word_embeddings ? [] : [["lm_head.weight", [vocab_size, 64]]]),
    ...[0, 1].flatMap((at) =>
      Object.entries(layer).map(([name, shape]) => [`model.layers.${at}.${name}`, shape]),
    ),
  ];
  return Object.fromEntries(shapes.map(([name, shape]) => [name, randomWeights(name, shape)]));
}

const bitsOf = (values) => new Uint32Array(values.buffer);

/** Each cuts off what does not fit. F16's takes only zeros and numbers in its normal range. */
const ENCODERS = {
  F32: (values) => values,
  BF16: (values) => Uint16Array.from(bitsOf(values), (bits) => bits >>> 16),
  F16: (values) =>
    Uint16Array.from(
      bitsOf(values),
      (bits) => bits << 1 && ((bits >>> 16) & 0x8000) | (((bits & 0x7fffffff) - (112 << 23)) >>> 13),
    ),
  I32: (values) => Int32Array.from(values),
};

export function safetensors(tensors, dtype = "F32") {
  const [header, parts] = [{ __metadata__: { format: "pt" } }, []];
  let offset = 0;
  for (const [name, { shape, values }] of Object.entries(tensors)) {
    parts.push(ENCODERS[dtype](values));
    header[name] = { dtype, shape, data_offsets: [offset, (offset += parts.at(-1).byteLength)] };
  }
  const text = JSON.stringify(header);
  return new Blob([BigUint64Array.of(BigInt(text.length)), text, ...parts]);
}

export const json = (value) => new Blob([JSON.stringify(value)]);

export const checkpoint = (config, tensors = tensorsOf(config), dtype) =>
  new Map([
    ["config.json", json(config)],
    ["tokenizer.json", json(TOKENIZER)],
    ["tokenizer_config.json", json(TOKENIZER_CONFIG)],
    ["model.safetensors", safetensors(tensors, dtype)],
  ]);

export async function converted(files, options) {
  const result = new Map();
  for await (const [path, content] of convertModel(files, options)) result.set(path, content);
  return result;
}

export const graphOf = (files) =>
  readGraph(files.get("onnx/model_q8.onnx"), (name) => files.get(`onnx/${name}`));

export const TOKENS = [70, 12, 200, 12, 99, 145, 259];

/** The logits after each of `TOKENS`, on the WASM runtime. `embedding` is a table that a rewrite took out. */
export async function logitsOf(graph, { embedding } = {}) {
  env.wasm.numThreads = 1;
  const { graph: bytes, externalData } = await writeGraph(graph);
  const session = await InferenceSession.create(bytes, { externalData });
  const row = (values) => new Tensor(BigInt64Array.from(values, BigInt), [1, values.length]);
  const feeds = {
    input_ids: row(TOKENS),
    attention_mask: row(TOKENS.map(() => 1)),
    num_logits_to_keep: new Tensor(BigInt64Array.of(BigInt(TOKENS.length)), []),
  };
  if (embedding) {
    const rows = new Blob(TOKENS.map((token) => embedding.rows.slice(token * 64, (token + 1) * 64)));
    feeds.inputs_embeds = new Tensor(new Uint8Array(await rows.arrayBuffer()), [
      1,
      TOKENS.length,
      ...embedding.dims,
    ]);
  }
  const noPast = ({ shape }) => new Tensor("float32", [], [1, shape[1], 0, shape[3]]);
  const { logits } = await session.run(
    Object.fromEntries(
      session.inputMetadata.map((input) => [input.name, feeds[input.name] ?? noPast(input)]),
    ),
  );
  await session.release();
  return logits.data;
}

export const relativeError = (values, reference) =>
  Math.hypot(...values.map((value, at) => value - reference[at])) / Math.hypot(...reference);
