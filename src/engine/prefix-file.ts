import { Tensor } from "@huggingface/transformers";
import { KvCache, type KvTensors } from "./kv-cache";

/** What a saved KV cache is of. */
export interface PrefixHeader {
  /** Names everything besides the model and the tokens that the cache's values depend on. */
  readonly key: string;
  readonly tokens: readonly number[];
  /** The tools among those tokens, in their order, each as JSON. Older files lack it. */
  readonly tools?: readonly string[];
}

/** A file is the length of this header as a uint32, the header as JSON, then each tensor's float32 values. */
interface FileHeader extends PrefixHeader {
  readonly tensors: readonly (readonly [name: string, dims: number[]])[];
}

export interface PrefixFile extends PrefixHeader {
  readCache(): Promise<KvCache>;
}

export function writePrefixFile(header: PrefixHeader, cache: KvTensors): Blob {
  const rows = Object.entries(cache);
  const layout: FileHeader = { ...header, tensors: rows.map(([name, { dims }]) => [name, dims]) };
  const json = new TextEncoder().encode(JSON.stringify(layout));
  const values = rows.map(([, { data }]) => data as Float32Array<ArrayBuffer>);
  return new Blob([Uint32Array.of(json.length), json, ...values]);
}

/** Reads the header alone. The values take tens of megabytes, and are read only if they are of use. */
export async function openPrefixFile(file: Blob): Promise<PrefixFile> {
  const start = 4 + new DataView(await file.slice(0, 4).arrayBuffer()).getUint32(0, true);
  const { tensors, ...header } = JSON.parse(await file.slice(4, start).text()) as FileHeader;
  return {
    ...header,
    async readCache() {
      const values = new Float32Array(await file.slice(start).arrayBuffer());
      let offset = 0;
      const rows = tensors.map(([name, dims]) => {
        const size = dims.reduce((a, b) => a * b);
        return [name, new Tensor("float32", values.subarray(offset, (offset += size)), dims)] as const;
      });
      return new KvCache(Object.fromEntries(rows));
    },
  };
}
