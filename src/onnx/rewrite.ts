import { prune } from "./builder";
import { int8Blocks } from "./int8-blocks";
import { int8Products } from "./int8-products";
import { lastLogits } from "./last-logits";
import { newRows } from "./kv-delta";
import { ATTRIBUTE, CONTRIB, opsetVersion, type Graph } from "./onnx";
import { outerEmbedding, type EmbeddingTable } from "./external-embedding";
import { plainAttention } from "./plain-attention";
import { parse } from "./protobuf";

/** `native` is onnxruntime-node. */
export type Target = "wasm" | "webgpu" | "native";

/** How a rewritten graph must be run. */
export interface Rewritten {
  /** The table in which to look up `inputs_embeds`. */
  readonly embedding?: EmbeddingTable;
  /** Whether the cache outputs hold the pass's own rows only. */
  readonly newRowsOnly: boolean;
}

/** The rewrites add operators as set 13 defines them, and do not follow names into subgraphs. */
export function isRecognised(graph: Graph): boolean {
  const hasSubgraph = graph.nodes.some(({ attributes }) =>
    [...attributes.values()].some((attribute) => parse(attribute).some(({ id }) => id === ATTRIBUTE.graph)),
  );
  return !hasSubgraph && (opsetVersion(graph, "") ?? 0) >= 13 && opsetVersion(graph, CONTRIB) !== undefined;
}

/** Rewrites a graph in place. Each rewrite goes by operator, and leaves alone what it does not recognise. */
export async function rewrite(
  graph: Graph,
  target: Target,
  onProgress: (done: number) => void,
): Promise<Rewritten> {
  lastLogits(graph);
  if (target === "wasm") plainAttention(graph);
  if (target !== "webgpu") await int8Products(graph, target, onProgress);
  if (target === "native") int8Blocks(graph);
  const onGpu = target === "webgpu";
  const rewritten = {
    // A GPU looks up floats itself, but has no lookup for bytes.
    embedding: outerEmbedding(graph, onGpu ? ["uint8"] : ["uint8", "float32"]),
    newRowsOnly: !onGpu && newRows(graph),
  };
  prune(graph);
  return rewritten;
}
