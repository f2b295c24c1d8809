import { bytesOf } from "./wire";

/** Weights as `MatMulIntegerToFloat` takes them: a row for each input, and a scale for each output. */
export interface Int8Weights {
  readonly values: Int8Array;
  readonly scales: Float32Array;
}

export interface Shape {
  readonly inputs: number;
  /** A multiple of four: outputs are converted four at a time, so that each store writes a whole word. */
  readonly outputs: number;
}

const LARGEST = 127;
/** Outputs converted together, so that their rows stay in the processor's cache while they are transposed. */
const TILE = 64;
const ONE = 1 << 16;
const HALF = ONE / 2;

/** From `MatMulNBits`' layout: a row of nibbles for each output, centred on 8, with a scale for each block. */
export function fromFourBits(
  packed: Uint8Array,
  blockScales: Float32Array,
  { inputs, outputs }: Shape,
): Int8Weights {
  const blocks = blockScales.length / outputs;
  const rowWords = inputs / 8;
  const blockWords = rowWords / blocks;
  const scales = rowPeaks(blockScales, blocks).map((peak) => (peak * 8) / LARGEST);
  const ratios = new Int32Array(blockScales.length);
  for (let at = 0; at < ratios.length; at++)
    ratios[at] = (blockScales[at]! / scales[(at / blocks) | 0]!) * ONE;

  const source = new Int32Array(packed.buffer, packed.byteOffset, outputs * rowWords);
  const target = new Int32Array((inputs * outputs) / 4);
  const stride = outputs / 4;
  for (let tile = 0; tile < outputs; tile += TILE) {
    const tileEnd = Math.min(tile + TILE, outputs);
    for (let word = 0; word < rowWords; word++) {
      const block = (word / blockWords) | 0;
      for (let output = tile; output < tileEnd; output += 4) {
        const from = output * rowWords + word;
        const by = output * blocks + block;
        const [a, b, c, d] = [
          source[from]!,
          source[from + rowWords]!,
          source[from + 2 * rowWords]!,
          source[from + 3 * rowWords]!,
        ];
        const [ra, rb, rc, rd] = [
          ratios[by]!,
          ratios[by + blocks]!,
          ratios[by + 2 * blocks]!,
          ratios[by + 3 * blocks]!,
        ];
        for (let shift = 0, to = word * 8 * stride + (output >> 2); shift < 32; shift += 4, to += stride) {
          target[to] = pack(
            rescale(a >> shift, ra),
            rescale(b >> shift, rb),
            rescale(c >> shift, rc),
            rescale(d >> shift, rd),
          );
        }
      }
    }
  }
  return { values: new Int8Array(target.buffer), scales };
}

/** From a float32 table with a row for each output, read a few rows at a time. */
export async function fromFloatRows(table: Blob, { inputs, outputs }: Shape): Promise<Int8Weights> {
  const ROWS_A_READ = 2048;
  const scales = new Float32Array(outputs);
  const target = new Int32Array((inputs * outputs) / 4);
  const read = (first: number) =>
    bytesOf(table.slice(first * inputs * 4, (first + ROWS_A_READ) * inputs * 4));
  for (let first = 0, next = read(0); first < outputs; first += ROWS_A_READ) {
    const rows = new Float32Array((await next).buffer);
    next = read(first + ROWS_A_READ);
    const rowScales = rowPeaks(rows, inputs).map((peak) => peak / LARGEST);
    scales.set(rowScales, first);
    transposeRows(rows, rowScales, target.subarray(first / 4), outputs / 4);
  }
  return { values: new Int8Array(target.buffer), scales };
}

function transposeRows(rows: Float32Array, scales: Float32Array, target: Int32Array, stride: number): void {
  const width = rows.length / scales.length;
  const ratios = scales.map((scale) => ONE / scale);
  const at = (row: number, column: number) => (rows[row * width + column]! * ratios[row]! + HALF) >> 16;
  for (let row = 0; row < scales.length; row += 4) {
    for (let column = 0, to = row >> 2; column < width; column++, to += stride) {
      target[to] = pack(at(row, column), at(row + 1, column), at(row + 2, column), at(row + 3, column));
    }
  }
}

const rescale = (nibble: number, ratio: number) => (Math.imul((nibble & 15) - 8, ratio) + HALF) >> 16;

const pack = (a: number, b: number, c: number, d: number) =>
  (a & 255) | ((b & 255) << 8) | ((c & 255) << 16) | (d << 24);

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
