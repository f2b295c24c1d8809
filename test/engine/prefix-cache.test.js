import fc from "fast-check";
import { Tensor } from "@huggingface/transformers";
import { describe, expect, it } from "vitest";
import { lookUpDraft } from "../../src/engine/prompt-lookup";
import { PrefixCache } from "../../src/engine/prefix-cache";

const { signal } = new AbortController();
const range = (length, from = 0) => Array.from({ length }, (_, at) => from + at);

/** A model whose cache rows are the tokens themselves, and whose logits are everything that it has seen. */
function echoCache(abilities = {}) {
  const passes = [];
  const forward = async (cache, tokens, keep) => {
    passes.push(tokens.length);
    cache.append(
      { rows: new Tensor("float32", Float32Array.from(tokens), [1, 1, tokens.length, 1]) },
      tokens.length,
    );
    return range(keep).map((at) => cache.loose().rows.data.slice(0, cache.length - keep + at + 1));
  };
  const prefixCache = new PrefixCache(forward, { longestPass: 64, rollsBack: true, ...abilities });
  const read = async (tokens, guess) => [...(await prefixCache.logitsAfter(tokens, signal, guess))];
  const computed = () => passes.splice(0).reduce((a, b) => a + b, 0);
  return { prefixCache, read, passes, computed };
}

it("reads only what follows the longest common prefix", async () => {
  const { prefixCache, read, computed } = echoCache();
  await read(range(100));
  expect(computed()).toBe(100);
  const next = [...range(90), 7, 7];
  expect(prefixCache.held(next)).toBe(90);
  expect(await read(next)).toEqual(next);
  expect(computed()).toBe(2);
});

it("needs no pass for the part of a guess that was right", async () => {
  const { read, passes } = echoCache();
  await read([1, 2], [3, 4, 5]);
  expect(await read([1, 2, 3, 4])).toEqual([1, 2, 3, 4]);
  expect(passes).toEqual([5]);
  expect(await read([1, 2, 3, 4, 9])).toEqual([1, 2, 3, 4, 9]);
  expect(passes).toEqual([5, 1]);
});

it("keeps a conversation while a nested run uses the model", async () => {
  const { prefixCache, read, computed } = echoCache();
  const [outer, nested] = [range(400), [0, 1, ...range(200, 1000)]];
  for (const prompt of [outer, nested]) {
    await read(prompt);
  }
  expect(computed()).toBe(600);
  expect(prefixCache.held([...outer, 5])).toBe(400);
  await read([...outer, 5]);
  expect(computed()).toBe(1);
});

it("hears an abort between passes, and keeps what it had read", async () => {
  const { prefixCache, passes, read, computed } = echoCache({ longestPass: 10 });
  const afterTwoPasses = { throwIfAborted: () => passes.length >= 2 && AbortSignal.abort().throwIfAborted() };
  await expect(prefixCache.logitsAfter(range(100), afterTwoPasses)).rejects.toMatchObject({
    name: "AbortError",
  });
  expect(computed()).toBe(20);
  await read(range(100));
  expect(computed()).toBe(80);
});

describe.each([
  { longestPass: 64, rollsBack: true },
  { longestPass: 3, rollsBack: true },
  { longestPass: 1, rollsBack: false },
  { longestPass: 64, rollsBack: false },
])("with %o", (abilities) => {
  it("answers any run of prompts as a fresh model would", async () => {
    const edit = fc.record({
      keep: fc.nat(400),
      add: fc.oneof(fc.integer({ min: 1, max: 3 }), fc.constant(150)),
      token: fc.nat(2),
    });
    await fc.assert(
      fc.asyncProperty(fc.array(edit, { maxLength: 8 }), async (edits) => {
        const { read, passes } = echoCache(abilities);
        let tokens = [];
        for (const { keep, add, token } of edits) {
          tokens = [...tokens.slice(0, keep), ...Array(add).fill(token)];
          expect(await read(tokens, lookUpDraft(tokens))).toEqual(tokens);
        }
        expect(Math.max(0, ...passes)).toBeLessThanOrEqual(abilities.longestPass);
      }),
      { seed: 5, numRuns: 30 },
    );
  });
});

it("drafts from the latest and longest match", () => {
  expect(lookUpDraft([1, 2, 3, 4, 5, 9, 2, 8, 1, 2])).toEqual([3, 4]);
  expect(lookUpDraft([1, 2, 3])).toEqual([]);
});
