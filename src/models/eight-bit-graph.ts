import { CONTRIB, floatScalar, int64List, TYPE, type Graph, type Tensor } from "../onnx/onnx";
import { ZERO_POINT } from "../onnx/requantize";
import { BLOCK, type Architecture } from "./architecture";
import { llamaGraph } from "./llama-graph";
import { EMBEDDING, HEAD, stackName } from "./weight-layout";

/**
 * The graph of a converted model. `tensors` has each product's `.weight`, as [rows, blocks, block] bytes, its `.scales`
 * and perhaps its `.bias`. ONNX Runtime can run the result as it stands, on any device.
 */
export function eightBitGraph(architecture: Architecture, tensors: ReadonlyMap<string, Tensor>): Graph {
  const { hidden, tied, multipliers } = architecture;
  const graph = llamaGraph(architecture, (builder) => ({
    embed() {
      const bytes = builder.op("Gather", [`${EMBEDDING}.weight`, "input_ids"]);
      const floats = builder.op("Cast", [bytes], { to: TYPE.float32 });
      const steps = builder.op("Sub", [floats, floatScalar(ZERO_POINT)]);
      // The table's scales are those of an output layer.
      const multiplier = floatScalar(multipliers.embedding / multipliers.logits);
      const rowScales = builder.op("Gather", [`${EMBEDDING}.scales`, "input_ids"]);
      const scales = builder.op("Mul", [rowScales, multiplier]);
      return builder.op("Mul", [builder.op("Reshape", [steps, int64List(0, 0, hidden)]), scales]);
    },

    product(input, matrix) {
      const name = tied && matrix === HEAD ? EMBEDDING : matrix;
      const [N = 0, blocks = 0] = tensors.get(`${name}.weight`)!.dims;
      // The operator wants a scale for each block. The runtime works these out once, as it starts.
      const scales = builder.op("Expand", [`${name}.scales`, int64List(N, blocks)]);
      const attributes = { N, K: blocks * BLOCK, bits: 8, block_size: BLOCK };
      const product = builder.op(`${CONTRIB}.MatMulNBits`, [input, `${name}.weight`, scales], attributes);
      return tensors.has(`${name}.bias`) ? builder.op("Add", [product, `${name}.bias`]) : product;
    },

    stackedProducts(input, widths) {
      const stacked = this.product(input, stackName(Object.keys(widths)));
      const parts = Object.keys(widths).map(() => builder.freshName());
      builder.into(parts, "Split", [stacked, int64List(...Object.values(widths))], { axis: -1 });
      return parts;
    },

    floats: (name) => `${name}.weight`,
  }));
  return { ...graph, tensors: new Map([...graph.tensors, ...tensors]) };
}
