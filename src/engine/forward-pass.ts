import { Tensor, type PreTrainedModel } from "@huggingface/transformers";
import type { EmbeddingTable } from "../onnx/external-embedding";
import type { Rewritten } from "../onnx/rewrite";
import type { KvCache, KvTensors } from "./kv-cache";

/** A score for each token of the vocabulary. */
export type Logits = Float32Array;

/** One forward pass: adds `tokens` to the KV cache, and returns the logits that follow each of the last `keep`. */
export type Forward = (cache: KvCache, tokens: readonly number[], keep: number) => Promise<Logits[]>;

export interface GraphTraits extends Rewritten {
  /** Whether the graph ignores cache rows beyond the mask's length. */
  readonly lengthFromMask: boolean;
}

export function createForward(
  model: PreTrainedModel,
  { embedding, newRowsOnly, lengthFromMask }: GraphTraits,
): Forward {
  const embed = embedding && lookUpIn(embedding);
  return async (cache, tokens, keep) => {
    const total = cache.length + tokens.length;
    const row = (values: BigInt64Array) => new Tensor("int64", values, [1, values.length]);
    const { logits, ...presents } = (await model.forward({
      input_ids: row(BigInt64Array.from(tokens, BigInt)),
      inputs_embeds: await embed?.(tokens),
      attention_mask: row(new BigInt64Array(total).fill(1n)),
      position_ids: row(BigInt64Array.from(tokens, (_, at) => BigInt(cache.length + at))),
      num_logits_to_keep: new Tensor("int64", [BigInt(keep)], []),
      past_key_values: cache.length === 0 ? undefined : lengthFromMask ? cache.loose() : cache.exact(),
    })) as KvTensors;

    const outputs = Object.entries(presents).map(
      ([name, rows]) => [name.replace("present", "past_key_values"), rows] as const,
    );
    if (newRowsOnly) cache.append(Object.fromEntries(outputs), tokens.length);
    else cache.replace(Object.fromEntries(outputs), tokens.length);

    const [, rows = 0, width = 0] = logits!.dims;
    const values = logits!.to("float32").data as Float32Array;
    return Array.from({ length: keep }, (_, at) =>
      values.subarray((rows - keep + at) * width, (rows - keep + at + 1) * width),
    );
  };
}

const ROWS_REMEMBERED = 4096;

/** Reads embedding rows from the stored model as they are needed, so that the table is never in memory. */
function lookUpIn({ rows, type, dims }: EmbeddingTable) {
  const Values = { uint8: Uint8Array, float16: Uint16Array, float32: Float32Array }[type];
  const size = dims.reduce((product, length) => product * length, Values.BYTES_PER_ELEMENT);
  const remembered = new Map<number, Promise<ArrayBuffer>>();
  const read = (token: number) => {
    const row = remembered.get(token) ?? rows.slice(token * size, (token + 1) * size).arrayBuffer();
    if (remembered.size >= ROWS_REMEMBERED) remembered.clear();
    remembered.set(token, row);
    return row;
  };
  return async (tokens: readonly number[]) => {
    const bytes = new Uint8Array(tokens.length * size);
    for (const [at, row] of (await Promise.all(tokens.map(read))).entries())
      bytes.set(new Uint8Array(row), at * size);
    return new Tensor(type, new Values(bytes.buffer), [1, tokens.length, ...dims]);
  };
}
