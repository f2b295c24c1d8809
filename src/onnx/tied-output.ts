import { Builder, nodesOf, producers } from "./builder";
import { tensor, TYPE, type Graph, type Node, type Tensor } from "./onnx";

/** Few enough that a column of them stays in the processor's cache. */
const ROWS_A_READ = 512;

/** The table behind a `MatMul` by a transposed table, as an output layer that is tied to the embeddings is. */
export function tiedTable(graph: Graph, node: Node, producerOf: Map<string, Node>) {
  const transpose = node.op === "MatMul" ? producerOf.get(node.inputs[1]!) : undefined;
  const table = transpose?.op === "Transpose" ? graph.tensors.get(transpose.inputs[0]!) : undefined;
  if (table?.dims.length !== 2 || !(table.data instanceof Blob)) return undefined;
  return { type: table.type, data: table.data, outputs: table.dims[0]!, inputs: table.dims[1]! };
}

/**
 * Transposes a tied output layer ahead of the runtime, and says whether there was one. The runtime would do it in
 * its heap, which would grow to three times the table's size and never shrink.
 */
export async function tiedOutput(graph: Graph): Promise<boolean> {
  const producerOf = producers(graph);
  for (const product of nodesOf(graph, "MatMul")) {
    const table = tiedTable(graph, product, producerOf);
    if (table?.type !== TYPE.float32 && table?.type !== TYPE.float16) continue;
    product.inputs[1] = new Builder(graph, "tied-output").constant(await transposed(table));
    return true;
  }
  return false;
}

async function transposed({
  type,
  data,
  outputs,
  inputs,
}: NonNullable<ReturnType<typeof tiedTable>>): Promise<Tensor> {
  const Values = type === TYPE.float16 ? Uint16Array : Int32Array;
  const values = new Values(inputs * outputs);
  const rowBytes = inputs * Values.BYTES_PER_ELEMENT;
  for (let first = 0; first < outputs; first += ROWS_A_READ) {
    const rows = new Values(
      await data.slice(first * rowBytes, (first + ROWS_A_READ) * rowBytes).arrayBuffer(),
    );
    for (let input = 0; input < inputs; input++)
      for (let from = input, to = input * outputs + first; from < rows.length; from += inputs)
        values[to++] = rows[from]!;
  }
  return tensor(type, [inputs, outputs], values);
}
