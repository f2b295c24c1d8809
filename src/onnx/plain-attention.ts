import { Builder, nodesOf } from "./builder";
import { elementType, integerAttribute, tensor, TYPE, type Graph } from "./onnx";

const PAST_KEY = 3;
const HEAD_SINK = 11;
const LOWEST_FLOAT16 = 0xfbff;

/**
 * `GroupQueryAttention` tiles a pass of several tokens by the size of the L2 cache, which WASM cannot see, and so
 * crawls. A head sink makes it take its plain path, and one this low adds nothing to the softmax.
 */
export function plainAttention(graph: Graph): void {
  const builder = new Builder(graph, "plain-attention");
  for (const attention of nodesOf(graph, "GroupQueryAttention")) {
    const heads = integerAttribute(attention, "num_heads");
    const past = graph.inputs.find(({ name }) => name === attention.inputs[PAST_KEY]);
    if (!heads || !past || attention.inputs[HEAD_SINK] || integerAttribute(attention, "smooth_softmax") === 1)
      continue;
    const sink =
      elementType(past) === TYPE.float16
        ? tensor(TYPE.float16, [heads], new Uint16Array(heads).fill(LOWEST_FLOAT16))
        : tensor(TYPE.float32, [heads], new Float32Array(heads).fill(-1e30));
    while (attention.inputs.length < HEAD_SINK) attention.inputs.push("");
    attention.inputs[HEAD_SINK] = builder.constant(sink);
  }
}
