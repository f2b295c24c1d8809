import { expect, it } from "vitest";
import { GPU_PASS_CHECKS, refusingNaN, selfCheck } from "../../src/engine/self-check";

const SAMPLE = Array.from({ length: 50 }, (_, at) => at);

/** A model whose logits depend on its position, and which goes wrong on the passes that `isWrong` picks. */
function check(isWrong, canCut = true) {
  const longest = new WeakMap();
  const forward = async (cache, tokens) => {
    const rolledBack = cache.length > 0 && cache.length < longest.get(cache);
    cache.length += tokens.length;
    longest.set(cache, cache.length);
    const position = cache.length + (isWrong({ length: tokens.length, rolledBack }) ? 100 : 0);
    return [Float32Array.from(SAMPLE, (token) => Math.sin(token * position))];
  };
  return selfCheck(forward, SAMPLE, GPU_PASS_CHECKS, () => canCut);
}

it.each([
  ["nothing where all agree", () => false, { longestPass: 256, rollsBack: true }],
  ["long passes", ({ length }) => length >= 32, { longestPass: 16, rollsBack: true }],
  ["every pass of several tokens", ({ length }) => length > 1, { longestPass: 1, rollsBack: true }],
  [
    "long passes too, where only the short ones that follow them are wrong",
    ({ length }) => length > 1 && length < 32,
    { longestPass: 1, rollsBack: true },
  ],
  [
    "rollback, where only a single token goes wrong after it",
    ({ length, rolledBack }) => rolledBack && length === 1,
    { longestPass: 256, rollsBack: false },
  ],
  [
    "rollback, where only a long pass goes wrong after it",
    ({ length, rolledBack }) => rolledBack && length >= 32,
    { longestPass: 256, rollsBack: false },
  ],
  ["rollback", ({ rolledBack }) => rolledBack, { longestPass: 256, rollsBack: false }],
])("turns off %s", async (_, isWrong, abilities) => {
  expect(await check(isWrong)).toEqual(abilities);
});

it("does not try a rollback on a cache that cannot be cut", async () => {
  expect(await check(({ rolledBack }) => rolledBack && expect.unreachable(), false)).toMatchObject({
    rollsBack: false,
  });
});

it.each([NaN, Infinity])("refuses a model that overflows to %d", async (logit) => {
  const overflowing = async () => [Float32Array.of(1, logit)];
  await expect(selfCheck(overflowing, SAMPLE, GPU_PASS_CHECKS, () => true)).rejects.toThrow("not a number");
});

it("a pass that overflows after the check is an error, and not the end of a reply", async () => {
  const forward = (first) => refusingNaN(async () => [Float32Array.of(first, 1)])();
  await expect(forward(NaN)).rejects.toThrow("not a number");
  expect(await forward(-Infinity)).toHaveLength(1);
});
