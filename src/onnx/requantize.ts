import { bytesOf } from "./protobuf";

/**
 * Weights as [panels, inputs, panel] bytes centred on `ZERO_POINT`, with a scale for each output. The runtime repacks its weights on every pass, a
 * few columns at a time, and does so a quarter faster when those columns lie together in memory.
 */
export interface Int8Weights {
  readonly values: Uint8Array;
  readonly scales: Float32Array;
}

export interface MatrixLayout {
  readonly inputs: number;
  readonly outputs: number;
  /** How many outputs lie together. A multiple of four, as four are converted at once to fill a word. */
  readonly panel: number;
}

/** The byte that stands for zero, as in `MatMulNBits`' 8-bit weights. */
export const ZERO_POINT = 128;

/** The most steps that a byte lies from `ZERO_POINT`. */
export const LARGEST = 127;

const LOW_BYTES = 0x00ff00ff;
const NIBBLES = 0x000f000f;

/** From `MatMulNBits`' layout: a row of nibbles for each output, with a scale and a zero (by default 8) for each block. */
export function fromFourBits(
  packed: Uint8Array,
  blockScales: Float32Array,
  { inputs, outputs, panel }: MatrixLayout,
  packedZeros?: Uint8Array,
): Int8Weights {
  const blocks = blockScales.length / outputs;
  const zeros = new Int32Array(blockScales.length).fill(8);
  const reaches = new Float32Array(blockScales.length);
  for (let at = 0; at < zeros.length; at++) {
    if (packedZeros) zeros[at] = nibbleAt(packedZeros, (at / blocks) | 0, at % blocks, blocks);
    reaches[at] = blockScales[at]! * Math.max(zeros[at]!, 15 - zeros[at]!);
  }
  const scales = rowPeaks(reaches, blocks).map((peak) => peak / LARGEST);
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
      zeros.subarray(output * blocks, (output + 4) * blocks),
      target.subarray(startOf(output, inputs, panel) / 4),
      panel / 4,
    );
  }
  return { values: new Uint8Array(target.buffer), scales };
}

/** Each row of `width` nibbles starts on a byte of its own. */
const nibbleAt = (bytes: Uint8Array, row: number, column: number, width: number) =>
  (bytes[row * Math.ceil(width / 2) + (column >> 1)]! >> (4 * (column & 1))) & 15;

/** Where an output's first weight lies. Its others follow, a panel's width apart. */
const startOf = (output: number, inputs: number, panel: number) =>
  (output - (output % panel)) * inputs + (output % panel);

function convertFourRows(
  rows: Int32Array,
  ratios: Int32Array,
  zeros: Int32Array,
  column: Int32Array,
  stride: number,
): void {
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
    const za = zeros[block]!,
      zb = zeros[block + blocks]!,
      zc = zeros[block + 2 * blocks]!,
      zd = zeros[block + 3 * blocks]!;
    for (let shift = 0, to = word * 8 * stride; shift < 16; shift += 4, to += stride) {
      const ab = rescalePair(a >> shift, za, ra) | (rescalePair(b >> shift, zb, rb) << 8);
      const cd = rescalePair(c >> shift, zc, rc) | (rescalePair(d >> shift, zd, rd) << 8);
      column[to] = (ab & 0xffff) | (cd << 16);
      column[to + 4 * stride] = (ab >>> 16) | (cd & ~0xffff);
    }
  }
}

/** Rescales the lowest nibble of each half of a word into a byte. An offset keeps the halves from borrowing. */
const rescalePair = (word: number, zero: number, ratio: number) =>
  ((Math.imul((word & NIBBLES) - (zero | (zero << 16)), ratio) + 0x80808080) >>> 8) & LOW_BYTES;

/** From `MatMulNBits`' 8-bit layout, a row of bytes for each output. Nothing is rounded. */
export function fromEightBits(
  rows: Uint8Array,
  scales: Float32Array,
  { inputs, panel }: MatrixLayout,
): Int8Weights {
  const words = new Int32Array(rows.buffer, rows.byteOffset, rows.length / 4);
  // `rows` is not reused: a buffer that Chromium read from a Blob cannot be freed ahead of a garbage collection.
  const values = new Int32Array(words.length);
  // A panel takes the same bytes in both layouts.
  const size = (panel * inputs) / 4;
  for (let at = 0; at < words.length; at += size)
    transpose(words.subarray(at, at + size), values.subarray(at, at + size), inputs / 4, panel / 4);
  return { values: new Uint8Array(values.buffer), scales };
}

/** Transposes bytes in squares of four by four. The strides count the words in a row. */
function transpose(source: Int32Array, target: Int32Array, sourceStride: number, targetStride: number): void {
  for (let group = 0; group < targetStride; group++) {
    let from = 4 * group * sourceStride;
    for (let to = group; to < target.length; to += 4 * targetStride, from++) {
      const a = source[from]!,
        b = source[from + sourceStride]!,
        c = source[from + 2 * sourceStride]!,
        d = source[from + 3 * sourceStride]!;
      const evenAb = (a & LOW_BYTES) | ((b & LOW_BYTES) << 8),
        evenCd = (c & LOW_BYTES) | ((d & LOW_BYTES) << 8),
        oddAb = ((a >> 8) & LOW_BYTES) | (b & ~LOW_BYTES),
        oddCd = ((c >> 8) & LOW_BYTES) | (d & ~LOW_BYTES);
      target[to] = (evenAb & 0xffff) | (evenCd << 16);
      target[to + targetStride] = (oddAb & 0xffff) | (oddCd << 16);
      target[to + 2 * targetStride] = (evenAb >>> 16) | (evenCd & ~0xffff);
      target[to + 3 * targetStride] = (oddAb >>> 16) | (oddCd & ~0xffff);
    }
  }
}

const ROWS_A_READ = 4096;

/** From a float32 table with a row for each output, read a part at a time. */
export async function fromFloatRows(table: Blob, layout: MatrixLayout): Promise<Int8Weights> {
  const { inputs, outputs } = layout;
  const scales = new Float32Array(outputs);
  const bytes = new Uint8Array(inputs * outputs);
  const read = (first: number) =>
    bytesOf(table.slice(first * inputs * 4, (first + ROWS_A_READ) * inputs * 4));
  for (let first = 0, next = read(0); first < outputs; first += ROWS_A_READ) {
    const rows = new Float32Array((await next).buffer);
    next = read(first + ROWS_A_READ);
    scales.set(roundRows(rows, inputs, bytes.subarray(first * inputs)), first);
  }
  return fromEightBits(bytes, scales, layout);
}

/** Rounds each row to bytes centred on `ZERO_POINT`, and returns the rows' scales. */
export function roundRows(rows: Float32Array, width: number, bytes: Uint8Array): Float32Array {
  const scales = rowPeaks(rows, width).map((peak) => peak / LARGEST);
  for (let row = 0; row < scales.length; row++) {
    const ratio = 1 / scales[row]!;
    // Truncating a positive number is several times faster than `Math.round`.
    for (let at = row * width, end = at + width; at < end; at++)
      bytes[at] = (rows[at]! * ratio + (ZERO_POINT + 0.5)) | 0;
  }
  return scales;
}

/** The largest magnitude in each row; never zero, as it is divided by. */
function rowPeaks(values: Float32Array, width: number): Float32Array {
  return new Float32Array(values.length / width).map((_, row) => {
    let peak = 1e-20;
    for (let at = row * width, end = at + width; at < end; at++) {
      const size = Math.abs(values[at]!);
      // Written so that a NaN is noticed, and kept.
      if (!(size <= peak)) peak = Math.max(peak, size);
    }
    return peak;
  });
}
