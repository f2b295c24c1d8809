export const BLOCK = 32;

/** Symmetric 4-bit blocks, in `MatMulNBits`' layout: each block's largest value becomes -8. */
export function toFourBits(values: Float32Array): { packed: Uint8Array; scales: Float32Array } {
  const packed = new Uint8Array(values.length / 2);
  const scales = new Float32Array(values.length / BLOCK).map((_, block) => {
    const start = block * BLOCK;
    let extreme = 0;
    for (let at = start; at < start + BLOCK; at++)
      if (Math.abs(values[at]!) > Math.abs(extreme)) extreme = values[at]!;
    const scale = extreme / -8 || 1;
    for (let at = start; at < start + BLOCK; at++) {
      packed[at >> 1]! |= Math.min(15, (values[at]! / scale + 8.5) | 0) << ((at & 1) * 4);
    }
    return scale;
  });
  return { packed, scales };
}
