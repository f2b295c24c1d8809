import { Tensor } from "@huggingface/transformers";

export type KvTensors = Record<string, Tensor>;

/** The attention keys and values of the tokens so far. Each tensor is [1, heads, rows, width], with a row per token. */
export class KvCache {
  /** How many rows are valid. A tensor may hold more: stale ones, or room to grow. */
  length: number;

  constructor(private tensors: KvTensors = {}) {
    this.length = this.capacity;
  }

  private get capacity(): number {
    return Object.values(this.tensors)[0]?.dims[2] ?? 0;
  }

  get bytes(): number {
    const tensors = Object.values(this.tensors);
    return tensors.reduce((sum, { size, type }) => sum + size * (type === "float16" ? 2 : 4), 0);
  }

  get onGpu(): boolean {
    return Object.values(this.tensors).some(({ location }) => location === "gpu-buffer");
  }

  /** The tensors with their spare rows, for a graph that takes the length from the attention mask. */
  loose(): KvTensors {
    return this.length ? this.tensors : {};
  }

  /** Tensors of exactly `length` rows. Those on a GPU cannot be cut. */
  exact(length = this.length): KvTensors {
    return length === this.capacity ? this.tensors : this.resized(length);
  }

  /** Takes a pass's outputs, which hold every row. */
  replace(outputs: KvTensors, added: number): void {
    this.dispose();
    this.tensors = outputs;
    this.length += added;
  }

  /** Takes a pass's outputs, which hold its own rows only. */
  append(outputs: KvTensors, added: number): void {
    const length = this.length + added;
    const capacity = Math.ceil(length / GROWTH) * GROWTH;
    if (this.length === 0) this.tensors = outputs;
    if (this.capacity < length || this.capacity > capacity + GROWTH) this.tensors = this.resized(capacity);
    for (const [name, rows] of Object.entries(outputs))
      copyRows(rows, this.tensors[name]!, added, this.length);
    this.length = length;
  }

  /** A cache of its own with the first `length` rows. */
  copy(length: number): KvCache {
    return new KvCache(length ? this.resized(length) : {});
  }

  /** Tensors on a GPU are never garbage-collected. */
  dispose(): void {
    if (this.onGpu) for (const tensor of Object.values(this.tensors)) tensor.dispose();
  }

  private resized(rows: number): KvTensors {
    return Object.fromEntries(
      Object.entries(this.tensors).map(([name, old]) => {
        const [, heads = 0, , width = 0] = old.dims;
        const Values = (old.data as Float32Array).constructor as Float32ArrayConstructor;
        const tensor = new Tensor(old.type, new Values(heads * rows * width), [1, heads, rows, width]);
        copyRows(old, tensor, Math.min(rows, this.length), 0);
        return [name, tensor];
      }),
    );
  }
}

/** Growing takes half as long as a pass, but spare rows too are copied into the runtime on every pass. */
const GROWTH = 128;

/** Copies each head's rows as one block. `Tensor.slice` copies value by value, a hundred times slower. */
function copyRows(from: Tensor, to: Tensor, rows: number, toRow: number): void {
  const [, heads = 0, fromRows = 0, width = 0] = from.dims;
  const [source, target] = [from.data, to.data] as [Float32Array, Float32Array];
  for (let head = 0; head < heads; head++) {
    const start = head * fromRows * width;
    target.set(source.subarray(start, start + rows * width), (head * to.dims[2]! + toRow) * width);
  }
}
