import type { Terms } from "./activations";
import { prune } from "./builder";
import { int8Blocks } from "./int8-blocks";
import { int8Products } from "./int8-products";
import { lastLogits } from "./last-logits";
import { kvDelta } from "./kv-delta";
import { ATTRIBUTE, CONTRIB, opsetVersion, type Graph } from "./onnx";
import { externalEmbedding, type EmbeddingTable } from "./external-embedding";
import { plainAttention } from "./plain-attention";
import { parse } from "./protobuf";
import { tiedOutput } from "./tied-output";

/** `native` is onnxruntime-node. */
export type Backend = "wasm" | "webgpu" | "native";

/** How a rewritten graph must be run. */
export interface Rewritten {
  /** The table in which to look up `inputs_embeds`. */
  readonly embedding?: EmbeddingTable;
  /** Whether the KV cache outputs hold the pass's own rows only. */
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
  backend: Backend,
  onProgress: (done: number) => void,
  terms: Terms = 2,
): Promise<Rewritten> {
  lastLogits(graph);
  if (backend === "wasm") plainAttention(graph);
  if (backend !== "webgpu") await int8Products(graph, backend, terms, onProgress);
  if (backend === "native") int8Blocks(graph);
  const onGpu = backend === "webgpu";
  const types: EmbeddingTable["type"][] = ["uint8"];
  // A GPU has no lookup for bytes. It looks up floats itself, unless it would then hold their table twice.
  if (!onGpu) types.push("float32");
  else if (await tiedOutput(graph)) types.push("float32", "float16");
  const rewritten = {
    embedding: externalEmbedding(graph, types),
    newRowsOnly: !onGpu && kvDelta(graph),
  };
  prune(graph);
  return rewritten;
}
