import type { Tensor } from "../onnx/onnx";

/** A file is closed once it has this much, so it exceeds this by one product at most. */
const FULL_BYTES = 64 * 2 ** 20;

/** Gathers tensors into a graph's external data files, named as transformers.js expects. */
export class DataFiles {
  /** Where each tensor lies, by its name. */
  readonly tensors = new Map<string, Tensor>();
  count = 0;
  private parts: BlobPart[] = [];
  private size = 0;

  constructor(private readonly graphName: string) {}

  private get location(): string {
    return `${this.graphName}_data${this.count ? `_${this.count}` : ""}`;
  }

  get isFull(): boolean {
    return this.size >= FULL_BYTES;
  }

  /** A tensor's values may come in several parts. */
  add(name: string, type: number, dims: readonly number[], ...parts: (Uint8Array | Float32Array)[]): void {
    const length = parts.reduce((sum, { byteLength }) => sum + byteLength, 0);
    this.tensors.set(name, { type, dims, external: { location: this.location, offset: this.size, length } });
    this.parts.push(...(parts as BlobPart[]));
    this.size += length;
  }

  /** Ends the current file, and returns its path and content. */
  close(): readonly [path: string, content: Blob] {
    const file = [`onnx/${this.location}`, new Blob(this.parts)] as const;
    this.parts = [];
    this.size = 0;
    this.count++;
    return file;
  }
}
