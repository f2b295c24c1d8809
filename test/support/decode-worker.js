import { openServed } from "../../bench/passes/open";
import { lookUpDraft } from "../../src/engine/prompt-lookup";
import { PrefixCache } from "../../src/engine/prefix-cache";

const live = new Set();
const { createBuffer } = GPUDevice.prototype;
const { destroy } = GPUBuffer.prototype;
GPUDevice.prototype.createBuffer = function (descriptor) {
  const buffer = createBuffer.call(this, descriptor);
  live.add(buffer);
  return buffer;
};
GPUBuffer.prototype.destroy = function () {
  live.delete(this);
  destroy.call(this);
};

/** Decodes greedily from one prompt, several times over, and counts the GPU's buffers after each time. */
onmessage = async ({ data: { setup, steps, rounds } }) => {
  const { loaded, vocabulary } = await openServed(setup, 1);
  const prefixCache = new PrefixCache(loaded.forward, loaded.abilities);
  const { signal } = new AbortController();
  const results = [];
  while (results.length < rounds) {
    const tokens = vocabulary.encode([
      "The quick brown fox jumps over the lazy dog, and then does it all again.",
    ]);
    for (let step = 0; step < steps; step++) {
      const logits = await prefixCache.logitsAfter(tokens, signal, lookUpDraft(tokens));
      tokens.push(logits.indexOf(Math.max(...logits)));
    }
    results.push({ tokens, buffers: live.size });
  }
  postMessage({ abilities: loaded.abilities, results });
};
