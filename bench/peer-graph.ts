import type { Architecture } from "../src/models/architecture";
import { Builder } from "../src/onnx/builder";
import { CONTRIB, floatScalar, int64List, MODEL, OPSET, tensor, TYPE, value } from "../src/onnx/onnx";
import type { Graph, Tensor } from "../src/onnx/onnx";
import { field } from "../src/onnx/protobuf";

const cacheNames = (prefix: string, layer: number) => [`${prefix}.${layer}.key`, `${prefix}.${layer}.value`];

function emptyGraph(
  { layers, kvHeads, headWidth }: Architecture,
  weights: ReadonlyMap<string, Tensor>,
): Graph {
  const caches = (prefix: string, length: string) =>
    Array.from({ length: layers }, (_, layer) => cacheNames(prefix, layer))
      .flat()
      .map((name) => value(name, TYPE.float32, ["batch_size", kvHeads, length, headWidth]));
  return {
    nodes: [],
    tensors: new Map(weights),
    inputs: [
      value("input_ids", TYPE.int64, ["batch_size", "sequence_length"]),
      value("attention_mask", TYPE.int64, ["batch_size", "total_sequence_length"]),
      value("num_logits_to_keep", TYPE.int64, []),
      ...caches("past_key_values", "past_sequence_length"),
    ],
    outputs: [
      value("logits", TYPE.float32, ["batch_size", "num_logits_to_keep", "vocabulary"]),
      ...caches("present", "total_sequence_length"),
    ],
    header: [
      field(MODEL.irVersion, 10),
      field(MODEL.opset, [field(OPSET.domain, ""), field(OPSET.version, 21)]),
      field(MODEL.opset, [field(OPSET.domain, CONTRIB), field(OPSET.version, 1)]),
    ],
  };
}

/** Multiplies as ONNX Runtime's `quantize_dynamic` does, in a pattern that the runtime fuses. */
function dynamicProducts(builder: Builder, weights: ReadonlyMap<string, Tensor>) {
  const quantized = new Map<string, string[]>();
  return (input: string, matrix: string) => {
    if (!quantized.has(input)) {
      quantized.set(input, [builder.freshName(), builder.freshName(), builder.freshName()]);
      builder.into(quantized.get(input)!, "DynamicQuantizeLinear", [input]);
    }
    const [rows = "", scale = "", zero = ""] = quantized.get(input)!;
    const [outputs = 0] = weights.get(`${matrix}.scales`)!.dims;
    const zeros = tensor(TYPE.int8, [outputs], new Int8Array(outputs));
    const sums = builder.op("MatMulInteger", [rows, matrix, zero, zeros]);
    const scales = builder.op("Mul", [scale, `${matrix}.scales`]);
    return builder.op("Mul", [builder.op("Cast", [sums], { to: TYPE.float32 }), scales]);
  };
}

/**
 * Granite as a q8 export for transformers.js has it. This repeats some of the library's own graph on purpose: no
 * change that we make for speed may change what the peer runs.
 */
export function peerGraph(architecture: Architecture, weights: ReadonlyMap<string, Tensor>): Graph {
  const { layers, heads, kvHeads, multipliers } = architecture;
  const graph = emptyGraph(architecture, weights);
  const builder = new Builder(graph, "peer");
  const product = dynamicProducts(builder, weights);
  const epsilon = { float: architecture.epsilon };

  const rows = builder.op("Cast", [builder.op("Gather", ["embedding", "input_ids"])], { to: TYPE.float32 });
  const scales = builder.op("Unsqueeze", [
    builder.op("Gather", ["lm_head.scales", "input_ids"]),
    int64List(-1),
  ]);
  const multiplier = floatScalar(multipliers.embedding / multipliers.logits);
  let residual = builder.op("Mul", [rows, builder.op("Mul", [scales, multiplier])]);

  function addAndNormalise(update: string, norm: string) {
    const [inputs, normalised] = [[residual, update, norm], builder.freshName()];
    residual = builder.freshName();
    const outputs = [normalised, "", "", residual];
    builder.into(outputs, `${CONTRIB}.SkipSimplifiedLayerNormalization`, inputs, { epsilon });
    return normalised;
  }

  const total = builder.op("ReduceSum", ["attention_mask", int64List(1)], { keepdims: 0 });
  const lengths = [builder.op("Sub", [total, int64List(1)]), builder.op("Squeeze", [total])].map((length) =>
    builder.op("Cast", [length], { to: TYPE.int32 }),
  );

  function attend(input: string, layer: number) {
    const at = `model.layers.${layer}.self_attn`;
    const projections = ["q", "k", "v"].map((name) => product(input, `${at}.${name}_proj`));
    const attended = builder.freshName();
    builder.into(
      [attended, ...cacheNames("present", layer)],
      `${CONTRIB}.GroupQueryAttention`,
      [...projections, ...cacheNames("past_key_values", layer), ...lengths, "cos", "sin"],
      { num_heads: heads, kv_num_heads: kvHeads, do_rotary: 1 },
    );
    return product(attended, `${at}.o_proj`);
  }

  function feedForward(input: string, at: string) {
    const [gate, up] = [builder.freshName(), builder.freshName()];
    builder.into([gate, up], "Split", [product(input, `${at}.input_linear`)], { axis: 2, num_outputs: 2 });
    const swish = builder.op("Mul", [gate, builder.op("Sigmoid", [gate])]);
    return product(builder.op("Mul", [swish, up]), `${at}.output_linear`);
  }

  const first = [residual, "model.layers.0.input_layernorm"];
  let hidden = builder.op("SimplifiedLayerNormalization", first, { epsilon, axis: -1 });
  for (let layer = 0; layer < layers; layer++) {
    const nextNorm = layer + 1 < layers ? `model.layers.${layer + 1}.input_layernorm` : "model.norm";
    hidden = addAndNormalise(attend(hidden, layer), `model.layers.${layer}.post_attention_layernorm`);
    hidden = addAndNormalise(feedForward(hidden, `model.layers.${layer}.shared_mlp`), nextNorm);
  }

  // Not every export has this input. It spares the peer the output layer for all but a prompt's last token.
  const start = builder.op("Reshape", [builder.op("Neg", ["num_logits_to_keep"]), int64List(1)]);
  product(builder.op("Slice", [hidden, start, int64List(2 ** 31 - 1), int64List(1)]), "lm_head");
  graph.nodes.at(-1)!.outputs = ["logits"];
  return graph;
}
