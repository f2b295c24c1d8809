import type { Logits } from "./network";

/** A bit for each token, set where it is allowed. */
export type Mask = Int32Array;

export function maskOf(allowed: readonly number[]): Mask {
  const mask = new Int32Array((allowed.reduce((a, b) => Math.max(a, b), 0) >> 5) + 1);
  for (const token of allowed) mask[token >> 5]! |= 1 << token;
  return mask;
}

/** The likeliest allowed token, or -1 if none is allowed. */
function likeliest(logits: Logits, mask: Mask): number {
  let [best, highest] = [-1, -Infinity];
  for (let token = 0, end = Math.min(logits.length, mask.length * 32); token < end; token++) {
    if (logits[token]! > highest && mask[token >> 5]! & (1 << token))
      [best, highest] = [token, logits[token]!];
  }
  return best;
}

const MOST_COSTED = 24;
/** While every token so far has been ruled out by its cost. */
const MOST_SOUGHT = 1000;

/** The likeliest allowed token once each has paid its cost, which is worked out only for those that could win. Uses up `mask`. */
export function likeliestAtCost(logits: Logits, mask: Mask, costOf: (token: number) => number): number {
  let [best, highest] = [-1, -Infinity];
  for (let tried = 0; tried < (best < 0 ? MOST_SOUGHT : MOST_COSTED); tried++) {
    const token = likeliest(logits, mask);
    if (token < 0 || logits[token]! <= highest) break;
    const cost = costOf(token);
    if (logits[token]! - cost > highest) [best, highest] = [token, logits[token]! - cost];
    if (cost === 0) break;
    mask[token >> 5]! &= ~(1 << token);
  }
  return best;
}

/** What to subtract from a logit to get a log-probability. */
export function logTotal(logits: Logits | readonly number[]): number {
  let highest = -Infinity;
  for (const logit of logits) if (logit > highest) highest = logit;
  let sum = 0;
  for (const logit of logits) sum += Math.exp(logit - highest);
  return highest + Math.log(sum);
}
