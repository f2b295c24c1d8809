import type { Logits } from "./forward-pass";

/** A bit for each token, set where it is allowed. */
export type Mask = Int32Array;

/** Allows the given tokens, and those that `also` does. */
export function maskOf(allowed: readonly number[], also: Mask = new Int32Array()): Mask {
  const mask = new Int32Array(allowed.reduce((size, token) => Math.max(size, (token >> 5) + 1), also.length));
  mask.set(also);
  for (const token of allowed) mask[token >> 5]! |= 1 << token;
  return mask;
}

/** The likeliest allowed token, or -1 if none is allowed. */
export function likeliest(logits: Logits, mask: Mask): number {
  let [best, highest] = [-1, -Infinity];
  for (let token = 0, end = Math.min(logits.length, mask.length * 32); token < end; token++) {
    if (logits[token]! > highest && mask[token >> 5]! & (1 << token))
      [best, highest] = [token, logits[token]!];
  }
  return best;
}
