import { openAsBlob } from "node:fs";

export interface Weights {
  readonly shape: readonly number[];
  readonly values: Float32Array;
}

export type ReadWeights = (name: string) => Promise<Weights>;

interface Entry {
  dtype: string;
  shape: number[];
  data_offsets: [number, number];
}

/** Opens a safetensors file of bfloat16 weights. */
export async function openSafetensors(path: string): Promise<ReadWeights> {
  const file = await openAsBlob(path);
  const headerEnd = 8 + new DataView(await file.slice(0, 8).arrayBuffer()).getUint32(0, true);
  const entries = JSON.parse(await file.slice(8, headerEnd).text()) as Record<string, Entry | undefined>;

  return async (name) => {
    const entry = entries[name];
    if (entry?.dtype !== "BF16") throw new Error(`${path} has no bfloat16 tensor named ${name}.`);
    const [start, end] = entry.data_offsets;
    const halves = new Uint16Array(await file.slice(headerEnd + start, headerEnd + end).arrayBuffer());
    // A bfloat16 is the upper half of a float32.
    const words = new Uint32Array(halves.length);
    for (let at = 0; at < words.length; at++) words[at] = halves[at]! << 16;
    return { shape: entry.shape, values: new Float32Array(words.buffer) };
  };
}
