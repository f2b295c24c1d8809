import { Builder } from "../../src/onnx/builder";
import {
  CONTRIB,
  int64List,
  MODEL,
  OPSET,
  tensor,
  TYPE,
  value,
  type Graph,
} from "../../src/onnx/onnx";
import { field } from "../../src/onnx/wire";
import { eightBitProducts } from "./eight-bits";
import { BLOCK, toFourBits } from "./four-bits";
import type { ReadWeights } from "./safetensors";

export interface LlamaConfig {
  hidden_size: number;
  num_hidden_layers: number;
  num_attention_heads: number;
  num_key_value_heads: number;
  max_position_embeddings: number;
  rms_norm_eps: number;
  rope_theta: number;
  vocab_size: number;
}

const EMBEDDING = "model.embed_tokens";

/**
 * A q4 graph of a Llama model with tied embeddings, made of the operators that the hub's exports use.
 * With `floatHead`, the output layer is the embedding table transposed, as in the hub's Qwen3.
 * With `eightBits` it is a q8 graph instead, which the benchmark's peer runs fastest.
 */
export async function llamaGraph(
  config: LlamaConfig,
  read: ReadWeights,
  { floatHead = false, eightBits = false } = {},
): Promise<Graph> {
  const graph = emptyGraph(config);
  const builder = new Builder(graph, "llama");
  const width = config.hidden_size / config.num_attention_heads;
  const epsilon = { float: config.rms_norm_eps };
  const eightBitProduct = eightBitProducts(builder);

  async function floats(name: string) {
    const { shape, values } = await read(`${name}.weight`);
    return builder.constant(tensor(TYPE.float32, shape, values));
  }

  async function product(input: string, name: string) {
    const { shape, values } = await read(`${name}.weight`);
    const [N, K] = shape as [number, number];
    if (eightBits) return eightBitProduct(input, values, N, K);
    const { packed, scales } = toFourBits(values);
    const weights = [
      tensor(TYPE.uint8, [N, K / BLOCK, BLOCK / 2], packed),
      tensor(TYPE.float32, [N, K / BLOCK], scales),
    ];
    return builder.op(`${CONTRIB}.MatMulNBits`, [input, ...weights], { K, N, bits: 4, block_size: BLOCK });
  }

  const table = await floats(EMBEDDING);
  let residual = builder.op("Gather", [table, "input_ids"]);

  /** Adds to the residual stream, and returns it normalised. */
  async function addAndNormalise(update: string, norm: string) {
    const inputs = [residual, update, await floats(norm)];
    const normalised = builder.freshName();
    residual = builder.freshName();
    builder.into([normalised, "", "", residual], `${CONTRIB}.SkipSimplifiedLayerNormalization`, inputs, {
      epsilon,
    });
    return normalised;
  }

  const total = builder.op("ReduceSum", ["attention_mask", int64List(1)], { keepdims: 0 });
  const lengths = [builder.op("Sub", [total, int64List(1)]), builder.op("Squeeze", [total])].map((length) =>
    builder.op("Cast", [length], { to: TYPE.int32 }),
  );
  const rotary = [Math.cos, Math.sin].map((wave) => builder.constant(rotaryTable(config, width, wave)));
  const firstNorm = await floats("model.layers.0.input_layernorm");
  let hidden = builder.op("SimplifiedLayerNormalization", [residual, firstNorm], { epsilon, axis: -1 });

  for (let layer = 0; layer < config.num_hidden_layers; layer++) {
    const at = `model.layers.${layer}`;
    const [past, present] = ["past_key_values", "present"].map((name) => [
      `${name}.${layer}.key`,
      `${name}.${layer}.value`,
    ]);
    const cache = (length: string) => (name: string) =>
      value(name, TYPE.float32, ["batch_size", config.num_key_value_heads, length, width]);
    graph.inputs.push(...past!.map(cache("past_sequence_length")));
    graph.outputs.push(...present!.map(cache("total_sequence_length")));

    const projections = [];
    for (const name of ["q", "k", "v"])
      projections.push(await product(hidden, `${at}.self_attn.${name}_proj`));
    const attended = builder.freshName();
    builder.into(
      [attended, ...present!],
      `${CONTRIB}.GroupQueryAttention`,
      [...projections, ...past!, ...lengths, ...rotary],
      {
        num_heads: config.num_attention_heads,
        kv_num_heads: config.num_key_value_heads,
        do_rotary: 1,
      },
    );
    hidden = await addAndNormalise(
      await product(attended, `${at}.self_attn.o_proj`),
      `${at}.post_attention_layernorm`,
    );

    const gate = await product(hidden, `${at}.mlp.gate_proj`);
    const swish = builder.op("Mul", [gate, builder.op("Sigmoid", [gate])]);
    const gated = builder.op("Mul", [swish, await product(hidden, `${at}.mlp.up_proj`)]);
    const nextNorm =
      layer + 1 < config.num_hidden_layers ? `model.layers.${layer + 1}.input_layernorm` : "model.norm";
    hidden = await addAndNormalise(await product(gated, `${at}.mlp.down_proj`), nextNorm);
  }

  if (floatHead) builder.op("MatMul", [hidden, builder.op("Transpose", [table], { perm: [1, 0] })]);
  else await product(hidden, EMBEDDING);
  graph.nodes.at(-1)!.outputs = ["logits"];
  return graph;
}

const emptyGraph = (config: LlamaConfig): Graph => ({
  nodes: [],
  tensors: new Map(),
  inputs: [
    value("input_ids", TYPE.int64, ["batch_size", "sequence_length"]),
    value("attention_mask", TYPE.int64, ["batch_size", "total_sequence_length"]),
  ],
  outputs: [value("logits", TYPE.float32, ["batch_size", "sequence_length", config.vocab_size])],
  header: [
    field(MODEL.irVersion, 10),
    field(MODEL.opset, [field(OPSET.domain, ""), field(OPSET.version, 21)]),
    field(MODEL.opset, [field(OPSET.domain, CONTRIB), field(OPSET.version, 1)]),
  ],
});

function rotaryTable(config: LlamaConfig, width: number, wave: (angle: number) => number) {
  const [positions, pairs] = [config.max_position_embeddings, width / 2];
  const angle = (at: number) => Math.floor(at / pairs) / config.rope_theta ** ((at % pairs) / pairs);
  return tensor(
    TYPE.float32,
    [positions, pairs],
    new Float32Array(positions * pairs).map((_, at) => wave(angle(at))),
  );
}
