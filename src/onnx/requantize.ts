import { bytesOf } from "./wire";

/**
 * Weights as [panels, inputs, panel], with a scale for each output. The runtime repacks its weights on every pass, a
 * few columns at a time, and does so a quarter faster when those columns lie together in memory.
 */
export interface Int8Weights {
  readonly values: Int8Array;
  readonly scales: Float32Array;
}

export interface Shape {
  readonly inputs: number;
  readonly outputs: number;
  /** How many outputs lie together. A multiple of four, as four are converted at once to fill a word. */
  readonly panel: number;
}

const LARGEST = 127;
const LOW_BYTES = 0x00ff00ff;
const NIBBLES = 0x000f000f;

/** From `MatMulNBits`' layout: a row of nibbles for each output, centred on 8, with a scale for each block. */
export function fromFourBits(
  packed: Uint8Array,
  blockScales: Float32Array,
  { inputs, outputs, panel }: Shape,
): Int8Weights {
  const blocks = blockScales.length / outputs;
  const scales = rowPeaks(blockScales, blocks).map((peak) => (peak * 8) / LARGEST);
  // Each block's scale over its row's, in 256ths.
  const ratios = new Int32Array(blockScales.length);
  for (let at = 0; at < ratios.length; at++)
    ratios[at] = Math.round((256 * blockScales[at]!) / scales[(at / blocks) | 0]!);

  const source = new Int32Array(packed.buffer, packed.byteOffset, (outputs * inputs) / 8);
  const target = new Int32Array((inputs * outputs) / 4);
  for (let output = 0; output < outputs; output += 4) {
    const rows = source.subarray((output * inputs) / 8, ((output + 4) * inputs) / 8);
    convertFourRows(
      rows,
      ratios.subarray(output * blocks, (output + 4) * blocks),
      target.subarray(startOf(output, inputs, panel) / 4),
      panel / 4,
    );
  }
  return { values: new Int8Array(target.buffer), scales };
}

/** Where an output's first weight lies. Its others follow, a panel's width apart. */
const startOf = (output: number, inputs: number, panel: number) =>
  (output - (output % panel)) * inputs + (output % panel);

function convertFourRows(rows: Int32Array, ratios: Int32Array, column: Int32Array, stride: number): void {
  const words = rows.length >> 2;
  const blocks = ratios.length >> 2;
  const blockWords = (words / blocks) | 0;
  for (let word = 0; word < words; word++) {
    const block = (word / blockWords) | 0;
    const a = rows[word]!,
      b = rows[word + words]!,
      c = rows[word + 2 * words]!,
      d = rows[word + 3 * words]!;
    const ra = ratios[block]!,
      rb = ratios[block + blocks]!,
      rc = ratios[block + 2 * blocks]!,
      rd = ratios[block + 3 * blocks]!;
    for (let shift = 0, to = word * 8 * stride; shift < 16; shift += 4, to += stride) {
      const ab = rescalePair(a >> shift, ra) | (rescalePair(b >> shift, rb) << 8);
      const cd = rescalePair(c >> shift, rc) | (rescalePair(d >> shift, rd) << 8);
      column[to] = (ab & 0xffff) | (cd << 16);
      column[to + 4 * stride] = (ab >>> 16) | (cd & ~0xffff);
    }
  }
}

/** Rescales the lowest nibble of each half of a word into a signed byte. An offset keeps the halves from borrowing. */
const rescalePair = (word: number, ratio: number) =>
  (((Math.imul((word & NIBBLES) - 0x00080008, ratio) + 0x80808080) >>> 8) & LOW_BYTES) ^ 0x00800080;

/** From a float32 table with a row for each output, read a few panels at a time. */
export async function fromFloatRows(table: Blob, { inputs, outputs, panel }: Shape): Promise<Int8Weights> {
  const rowsARead = 32 * panel;
  const scales = new Float32Array(outputs);
  const values = new Int8Array(inputs * outputs);
  const read = (first: number) => bytesOf(table.slice(first * inputs * 4, (first + rowsARead) * inputs * 4));
  for (let first = 0, next = read(0); first < outputs; first += rowsARead) {
    const rows = new Float32Array((await next).buffer);
    next = read(first + rowsARead);
    scales.set(
      rowPeaks(rows, inputs).map((peak) => peak / LARGEST),
      first,
    );
    for (let row = 0; row * inputs < rows.length; row++) {
      const output = first + row;
      const column = values.subarray(startOf(output, inputs, panel));
      roundRow(rows.subarray(row * inputs, (row + 1) * inputs), 1 / scales[output]!, column, panel);
    }
  }
  return { values, scales };
}

function roundRow(row: Float32Array, ratio: number, column: Int8Array, stride: number): void {
  // Truncating a positive number is several times faster than `Math.round`.
  for (let at = 0; at < row.length; at++) column[at * stride] = ((row[at]! * ratio + 128.5) | 0) - 128;
}

/** The largest magnitude in each row; never zero, as it is divided by. */
function rowPeaks(values: Float32Array, width: number): Float32Array {
  return new Float32Array(values.length / width).map((_, row) => {
    let peak = 1e-20;
    for (let at = row * width, end = at + width; at < end; at++) {
      const size = Math.abs(values[at]!);
      if (size > peak) peak = size;
    }
    return peak;
  });
}
