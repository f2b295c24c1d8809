import { nodesOf } from "./builder";
import { encodeAttribute, type Graph } from "./onnx";

const INT8_COMPUTE = 4;

/** Lets native `MatMulNBits` use its integer kernel. That scales each block of activations apart, so outliers do no harm. */
export function int8Blocks(graph: Graph): void {
  for (const { attributes } of nodesOf(graph, "MatMulNBits")) {
    attributes.set("accuracy_level", encodeAttribute("accuracy_level", INT8_COMPUTE));
  }
}
