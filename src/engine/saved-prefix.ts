import { Tensor } from "@huggingface/transformers";
import { KvCache } from "./kv-cache";
import { commonPrefix, type Branch, type PrefixCache } from "./prefix-cache";

export interface PrefixRecord {
  read(): Promise<Blob | undefined>;
  write(record: Blob): Promise<void>;
}

/** A record is the length of this header as a uint32, the header as JSON, then each tensor's float32 values. */
interface Header {
  readonly key: string;
  readonly tokens: readonly number[];
  readonly tensors: readonly (readonly [name: string, dims: number[]])[];
}

/** Keeps the KV cache of a prompt's prefix between visits. It only saves time, so a failure here is never an error. */
export class SavedPrefix {
  private tokens: readonly number[] = [];

  /** `key` names everything besides the model and the tokens that the cache's values depend on. */
  constructor(
    private readonly record: PrefixRecord,
    private readonly key: string,
    private readonly onFailure: (error: unknown) => void,
  ) {}

  async restore(): Promise<Branch | undefined> {
    try {
      const blob = await this.record.read();
      const branch = blob && (await readRecord(blob, this.key));
      this.tokens = branch?.tokens ?? [];
      return branch;
    } catch (error) {
      this.onFailure(error);
      return undefined;
    }
  }

  /** `tokens` must come from the site alone: nothing of the visitor's may be stored. */
  async keep(tokens: readonly number[], prefixCache: PrefixCache): Promise<void> {
    if (commonPrefix(tokens, this.tokens) === tokens.length) return;
    await this.write(tokens, prefixCache).catch(this.onFailure);
  }

  private async write(tokens: readonly number[], prefixCache: PrefixCache): Promise<void> {
    const rows = Object.entries(prefixCache.kvOf(tokens) ?? {});
    if (rows.length === 0 || rows.some(([, { type }]) => type !== "float32")) return;
    this.tokens = tokens;
    const header: Header = { key: this.key, tokens, tensors: rows.map(([name, { dims }]) => [name, dims]) };
    const json = new TextEncoder().encode(JSON.stringify(header));
    const values = rows.map(([, { data }]) => data as Float32Array<ArrayBuffer>);
    await this.record.write(new Blob([Uint32Array.of(json.length), json, ...values]));
  }
}

async function readRecord(record: Blob, key: string): Promise<Branch | undefined> {
  const start = 4 + new DataView(await record.slice(0, 4).arrayBuffer()).getUint32(0, true);
  const header = JSON.parse(await record.slice(4, start).text()) as Header;
  if (header.key !== key) return undefined;
  const values = new Float32Array(await record.slice(start).arrayBuffer());
  let offset = 0;
  const tensors = header.tensors.map(([name, dims]) => {
    const size = dims.reduce((a, b) => a * b);
    return [name, new Tensor("float32", values.subarray(offset, (offset += size)), dims)] as const;
  });
  return { tokens: header.tokens, cache: new KvCache(Object.fromEntries(tensors)) };
}
