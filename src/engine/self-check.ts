import { KvCache } from "./kv-cache";
import type { Forward, Logits } from "./forward-pass";

/** What this model computes correctly on this device: how many tokens in one pass, and a rollback of the KV cache. */
export interface Abilities {
  readonly longestPass: number;
  readonly rollsBack: boolean;
}

/** A pass length to try, and the longest pass allowed if it is correct. A list of them goes from short to long. */
export type PassCheck = readonly [tried: number, allowed: number];

/** GPUs have separate kernels for one token, a few and many, and any of them can be the wrong one. */
export const GPU_PASS_CHECKS: readonly PassCheck[] = [
  [1, 1],
  [8, 16],
  [40, 256],
];
export const CPU_PASS_CHECKS: readonly PassCheck[] = [[2, 128]];

/** Half precision differs by up to 0.024 with trained weights. A wrong kernel differs by 0.4 or more. */
const TOLERANCE = 0.05;
/** With activations in one term, a rounding that tips the other way makes a difference of up to 0.13. */
export const ONE_TERM_TOLERANCE = 0.25;

const NOT_A_NUMBER = "The model's output is not a number on this device.";

/** Half precision can overflow on a longer text than the self-check's, which would end a reply as if it were whole. */
export const refusingNaN =
  (forward: Forward): Forward =>
  async (...pass) => {
    const rows = await forward(...pass);
    // An overflow inside the model spoils every logit of its row.
    if (rows.some(([first]) => Number.isNaN(first))) throw new Error(NOT_A_NUMBER);
    return rows;
  };

/** Compares passes of several tokens, and passes after a rollback, with the same text run a token at a time. */
export async function selfCheck(
  forward: Forward,
  sample: readonly number[],
  checks: readonly PassCheck[],
  canCut: (cache: KvCache) => boolean,
  tolerance = TOLERANCE,
): Promise<Abilities> {
  const tokens = sample.slice(0, 1 + checks.at(-1)![0]);
  const plain: Logits[] = [];
  const [whole, stepped] = [new KvCache(), new KvCache()];
  for (const token of tokens) plain.push(...(await forward(stepped, [token], 1)));

  const agreesAfterFirst = async (cache: KvCache, count: number) => {
    const [logits] = await forward(cache, tokens.slice(1, 1 + count), 1);
    return distance(logits!, plain[count]!) < tolerance;
  };

  const passed: PassCheck[] = [];
  for (const check of checks) {
    whole.length = 0;
    await forward(whole, tokens.slice(0, 1), 1);
    if (!(await agreesAfterFirst(whole, check[0]))) break;
    passed.push(check);
  }
  const longestPass = passed.at(-1)?.[1] ?? 1;

  let rollsBack = canCut(stepped);
  // Longest first, so that each pass finds stale rows beyond its own.
  for (const count of passed.length > 0 ? passed.map(([tried]) => tried).reverse() : [1]) {
    stepped.length = 1;
    rollsBack &&= await agreesAfterFirst(stepped, count);
  }
  whole.dispose();
  stepped.dispose();
  if (plain.at(-1)!.some((logit) => Number.isNaN(logit) || logit === Infinity)) throw new Error(NOT_A_NUMBER);
  return { longestPass, rollsBack };
}

/** The size of the difference, as a share of how much the reference's values spread. */
function distance(logits: Logits, reference: Logits): number {
  const mean = reference.reduce((sum, value) => sum + value, 0) / reference.length;
  const difference = reference.reduce((sum, value, at) => sum + (value - logits[at]!) ** 2, 0);
  return Math.sqrt(difference / reference.reduce((sum, value) => sum + (value - mean) ** 2, 0));
}
