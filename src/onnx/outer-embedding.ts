import { Builder, nodesOf } from "./builder";
import { integerAttribute, TYPE, value, type Graph } from "./onnx";

/** A float32 table with a row of `width` values for each token. */
export interface EmbeddingTable {
  readonly rows: Blob;
  readonly width: number;
}

/** Takes the embedding table out of the graph, and so out of the heap. The graph then wants `inputs_embeds`. */
export function outerEmbedding(graph: Graph): EmbeddingTable | undefined {
  const [lookup, another] = nodesOf(graph, "Gather").filter(({ inputs }) => inputs[1] === "input_ids");
  if (!lookup || another || integerAttribute(lookup, "axis")) return undefined;
  const table = graph.tensors.get(lookup.inputs[0]!);
  if (table?.type !== TYPE.float32 || table.dims.length !== 2 || !(table.data instanceof Blob))
    return undefined;

  const width = table.dims[1]!;
  const builder = new Builder(graph, "outer-embedding");
  builder.remove(lookup);
  builder.into(lookup.outputs, "Identity", ["inputs_embeds"]);
  graph.inputs.push(value("inputs_embeds", TYPE.float32, ["batch_size", "sequence_length", width]));
  return { rows: table.data, width };
}
