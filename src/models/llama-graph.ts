import { Builder } from "../onnx/builder";
import { CONTRIB, int64List, MODEL, OPSET, TYPE, value, type Graph } from "../onnx/onnx";
import { field } from "../onnx/protobuf";
import type { Architecture } from "./architecture";
import { HEAD } from "./weight-layout";

/** The parts of a graph that depend on how its weights are stored. Each adds nodes, and returns a value's name. */
export interface Weights {
  /** The rows of the embedding table for `input_ids`. */
  embed(): string;
  /** Multiplies by the matrix that a Llama calls `name`. */
  product(input: string, name: string): string;
  /** Multiplies by several matrices at once. `widths` has each one's number of outputs, by its name. */
  stackedProducts?(input: string, widths: Record<string, number>): string[];
  /** A norm's weights, or `rotary.cos` or `rotary.sin`. */
  floats(name: string): string;
}

/** A decoder's graph, of the operators that the hub's exports use, so that the same rewrites serve both. */
export function llamaGraph(architecture: Architecture, weightsIn: (builder: Builder) => Weights): Graph {
  const { family, layers, intermediate, heads, kvHeads, headWidth } = architecture;
  const graph = emptyGraph(architecture);
  const builder = new Builder(graph, "llama");
  const weights = weightsIn(builder);
  const epsilon = { float: architecture.epsilon };
  let residual = weights.embed();

  const normalise = (input: string, norm: string) =>
    builder.op("SimplifiedLayerNormalization", [input, weights.floats(norm)], { epsilon, axis: -1 });

  /** Adds to the residual stream, and returns it normalised. */
  function addAndNormalise(update: string, norm: string) {
    const inputs = [residual, update, weights.floats(norm)];
    const normalised = builder.freshName();
    residual = builder.freshName();
    builder.into([normalised, "", "", residual], `${CONTRIB}.SkipSimplifiedLayerNormalization`, inputs, {
      epsilon,
    });
    return normalised;
  }

  const products = (input: string, widths: Record<string, number>) =>
    weights.stackedProducts?.(input, widths) ??
    Object.keys(widths).map((name) => weights.product(input, name));

  /** Qwen3 normalises each head of its queries and keys. */
  function normaliseHeads(projected: string, name: string, count: number) {
    if (family !== "qwen3") return projected;
    const byHead = builder.op("Reshape", [projected, int64List(0, -1, headWidth)]);
    return builder.op("Reshape", [normalise(byHead, `${name}_norm`), int64List(0, -1, count * headWidth)]);
  }

  const total = builder.op("ReduceSum", ["attention_mask", int64List(1)], { keepdims: 0 });
  const lengths = [builder.op("Sub", [total, int64List(1)]), builder.op("Squeeze", [total])].map((length) =>
    builder.op("Cast", [length], { to: TYPE.int32 }),
  );
  const rotary = [weights.floats("rotary.cos"), weights.floats("rotary.sin")];

  function attend(input: string, layer: number) {
    const at = `model.layers.${layer}.self_attn`;
    const [queries = "", keys = "", values = ""] = products(input, {
      [`${at}.q_proj`]: heads * headWidth,
      [`${at}.k_proj`]: kvHeads * headWidth,
      [`${at}.v_proj`]: kvHeads * headWidth,
    });
    const projections = [
      normaliseHeads(queries, `${at}.q`, heads),
      normaliseHeads(keys, `${at}.k`, kvHeads),
      values,
    ];
    const attended = builder.freshName();
    builder.into(
      [attended, ...cacheNames("present", layer)],
      `${CONTRIB}.GroupQueryAttention`,
      [...projections, ...cacheNames("past_key_values", layer), ...lengths, ...rotary],
      { num_heads: heads, kv_num_heads: kvHeads, do_rotary: 1 },
    );
    return weights.product(attended, `${at}.o_proj`);
  }

  function feedForward(input: string, at: string) {
    const [gate = "", up = ""] = products(input, {
      [`${at}.gate_proj`]: intermediate,
      [`${at}.up_proj`]: intermediate,
    });
    // With this factor, the operator is SiLU.
    const swish = builder.op(`${CONTRIB}.QuickGelu`, [gate], { alpha: { float: 1 } });
    return weights.product(builder.op("Mul", [swish, up]), `${at}.down_proj`);
  }

  let hidden = normalise(residual, "model.layers.0.input_layernorm");
  for (let layer = 0; layer < layers; layer++) {
    const nextNorm = layer + 1 < layers ? `model.layers.${layer + 1}.input_layernorm` : "model.norm";
    hidden = addAndNormalise(attend(hidden, layer), `model.layers.${layer}.post_attention_layernorm`);
    hidden = addAndNormalise(feedForward(hidden, `model.layers.${layer}.mlp`), nextNorm);
  }
  weights.product(hidden, HEAD);
  graph.nodes.at(-1)!.outputs = ["logits"];
  return graph;
}

const cacheNames = (prefix: string, layer: number) => [`${prefix}.${layer}.key`, `${prefix}.${layer}.value`];

function emptyGraph(architecture: Architecture): Graph {
  const { layers, kvHeads, headWidth } = architecture;
  const caches = (prefix: string, length: string) =>
    Array.from({ length: layers }, (_, layer) => cacheNames(prefix, layer))
      .flat()
      .map((name) => value(name, TYPE.float32, ["batch_size", kvHeads, length, headWidth]));
  return {
    nodes: [],
    tensors: new Map(),
    inputs: [
      value("input_ids", TYPE.int64, ["batch_size", "sequence_length"]),
      value("attention_mask", TYPE.int64, ["batch_size", "total_sequence_length"]),
      ...caches("past_key_values", "past_sequence_length"),
    ],
    outputs: [
      value("logits", TYPE.float32, ["batch_size", "sequence_length", "vocabulary"]),
      ...caches("present", "total_sequence_length"),
    ],
    header: [
      field(MODEL.irVersion, 10),
      field(MODEL.opset, [field(OPSET.domain, ""), field(OPSET.version, 21)]),
      field(MODEL.opset, [field(OPSET.domain, CONTRIB), field(OPSET.version, 1)]),
    ],
  };
}
