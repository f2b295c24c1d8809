import { Builder, nodesOf } from "./builder";
import { elementType, int64List, value, type Graph } from "./onnx";

const TOKEN_AXIS = 2;

/**
 * Makes each KV cache output hold only the rows that the pass added, which spares copying the whole cache out of the
 * heap. Says whether it did: every cache must come from `GroupQueryAttention`, which takes its length from the
 * mask and so accepts a past with room to spare.
 */
export function kvDelta(graph: Graph): boolean {
  if (!takesLengthFromMask(graph)) return false;
  const builder = new Builder(graph, "new-rows");
  const length = (name: string) => builder.op("Gather", [builder.op("Shape", [name]), int64List(1)]);
  const attentions = nodesOf(graph, "GroupQueryAttention");
  const end = length("attention_mask");
  const start = builder.op("Sub", [end, length(attentions[0]!.inputs[0]!)]);
  for (const { outputs } of attentions) {
    for (const at of [1, 2]) {
      const whole = builder.freshName();
      builder.into([outputs[at]!], "Slice", [whole, start, end, int64List(TOKEN_AXIS)]);
      outputs[at] = whole;
    }
  }
  graph.outputs = graph.outputs.map((output) =>
    isCache(output)
      ? value(output.name, elementType(output)!, ["batch_size", "heads", "new_rows", "width"])
      : output,
  );
  return true;
}

const isCache = ({ name }: { name: string }) => name.startsWith("present");

export function takesLengthFromMask(graph: Graph): boolean {
  const written = nodesOf(graph, "GroupQueryAttention").flatMap(({ outputs }) => outputs.slice(1, 3));
  const caches = graph.outputs.filter(isCache);
  return (
    caches.length > 0 &&
    caches.length === written.length &&
    caches.every(({ name }) => written.includes(name))
  );
}
