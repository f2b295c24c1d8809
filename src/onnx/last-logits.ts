import { Builder } from "./builder";
import { elementType, int64List, TYPE, value, type Graph, type Node, type Value } from "./onnx";

/** The name that transformers.js knows this input by. */
const KEEP = "num_logits_to_keep";

/** Operators that treat each token alone, with how many of their leading inputs have a row for each token. */
const ROW_WISE: Record<string, number | undefined> = {
  MatMul: 1,
  MatMulNBits: 1,
  SimplifiedLayerNormalization: 1,
  SkipSimplifiedLayerNormalization: 2,
  Sigmoid: 1,
  QuickGelu: 1,
  Split: 1,
  Cast: 1,
  Mul: 2,
};

/**
 * Lets a pass ask for the logits of its last few tokens only. Nothing after the last attention mixes tokens, so
 * the output layer and the last feed-forward block then run on those rows alone.
 */
export function lastLogits(graph: Graph): void {
  if (graph.inputs.some(({ name }) => name === KEEP)) return;
  const tail = rowWiseTail(graph);
  if (tail.size === 0) return;

  const builder = new Builder(graph, "last-logits");
  const start = builder.op("Reshape", [builder.op("Neg", [KEEP]), int64List(1)]);
  const lastRows = (name: string) => builder.op("Slice", [name, start, int64List(2 ** 31 - 1), int64List(1)]);
  const alreadyCut = new Set([...tail].flatMap(({ outputs }) => outputs));
  for (const each of tail) {
    each.inputs = each.inputs.map((name, at) =>
      at < ROW_WISE[each.op]! && !alreadyCut.has(name) ? lastRows(name) : name,
    );
  }
  graph.inputs.push(value(KEEP, TYPE.int64, []));
  graph.outputs = graph.outputs.map(withoutShape);
}

const withoutShape = (output: Value): Value =>
  output.name === "logits"
    ? value(output.name, elementType(output)!, ["batch_size", KEEP, "vocabulary"])
    : output;

/** The row-wise nodes whose results reach only the logits. Relies on ONNX's topological order of nodes. */
function rowWiseTail(graph: Graph): Set<Node> {
  const varying = new Set(graph.inputs.map(({ name }) => name).filter((name) => !graph.tensors.has(name)));
  for (const { inputs, outputs } of graph.nodes) {
    if (inputs.some((name) => varying.has(name))) for (const name of outputs) if (name) varying.add(name);
  }

  const tail = new Set<Node>();
  const neededWhole = new Set(graph.outputs.map(({ name }) => name).filter((name) => name !== "logits"));
  for (const each of graph.nodes.toReversed()) {
    const rows = ROW_WISE[each.op] ?? 0;
    const isRowWise = each.inputs.every((name, at) => (at < rows ? varying.has(name) : !varying.has(name)));
    const joins = rows > 0 && isRowWise && !each.outputs.some((name) => neededWhole.has(name));
    if (joins) tail.add(each);
    else for (const name of each.inputs) if (name) neededWhole.add(name);
  }
  return tail;
}
