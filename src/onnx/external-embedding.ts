import { Builder, nodesOf } from "./builder";
import { integerAttribute, TYPE, value, type Graph } from "./onnx";

/** A table with a row for each token. */
export interface EmbeddingTable {
  readonly rows: Blob;
  readonly type: "float32" | "float16" | "uint8";
  /** The shape of one row. */
  readonly dims: readonly number[];
}

/**
 * Takes an embedding table of one of `types` out of the graph, and so out of the heap. The graph then wants the
 * tokens' rows, as they are stored, in `inputs_embeds`.
 */
export function externalEmbedding(graph: Graph, types: EmbeddingTable["type"][]): EmbeddingTable | undefined {
  // A table of bytes has a column of scales beside it, which is small and stays.
  const [lookup, another] = nodesOf(graph, "Gather").filter(
    ({ inputs }) => inputs[1] === "input_ids" && graph.tensors.get(inputs[0]!)?.dims[1] !== 1,
  );
  if (!lookup || another || integerAttribute(lookup, "axis")) return undefined;
  const table = graph.tensors.get(lookup.inputs[0]!);
  const type = types.find((name) => TYPE[name] === table?.type);
  if (!table || !type || !(table.data instanceof Blob)) return undefined;

  const dims = table.dims.slice(1);
  const builder = new Builder(graph, "outer-embedding");
  builder.remove(lookup);
  builder.into(lookup.outputs, "Identity", ["inputs_embeds"]);
  graph.inputs.push(value("inputs_embeds", table.type, ["batch_size", "sequence_length", ...dims]));
  return { rows: table.data, type, dims };
}
