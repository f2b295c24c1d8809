import { roundRows } from "../onnx/requantize";
import type { Merge } from "./lora";
import type { StoredTensor } from "./safetensors";
import type { Matrix } from "./weight-layout";

/** About this many weights are floats at once: few enough to stay in the processor's cache, and to stop soon. */
const WEIGHTS_A_READ = 2 ** 19;

/** Rounds a matrix to eight bits, after `merge` has changed it. `onRead` is told of each batch of weights. */
export async function quantize(
  { name, rows, columns, source, multiplier }: Matrix,
  stored: StoredTensor,
  merge: Merge | undefined,
  onRead: (weights: number) => Promise<void>,
): Promise<{ values: Uint8Array; scales: Float32Array }> {
  // Rows of padding keep a scale of zero.
  const [values, scales] = [new Uint8Array(rows * columns), new Float32Array(rows)];
  const end = Math.min(source.first + rows, source.rows);
  // A merge takes rows in pairs.
  const step = 2 * Math.ceil(WEIGHTS_A_READ / columns / 2);
  const read = (row: number) =>
    stored.read(Math.min(row, end) * columns, Math.min(row + step, end) * columns);

  for (let row = source.first, next = read(row); row < end; row += step) {
    const floats = await next;
    // The next rows come from disk while these are rounded. A failure is met when they are awaited.
    next = read(row + step);
    next.catch(() => undefined);
    merge?.(floats, row);
    const done = row - source.first;
    const rowScales = roundRows(floats, columns, values.subarray(done * columns));
    if (!rowScales.every(Number.isFinite))
      throw new Error(`${name} has weights that are not finite numbers.`);
    const scaled = rowScales.map((scale) => scale * multiplier);
    scales.set(scaled, done);
    await onRead(floats.length);
  }
  return { values, scales };
}
