import { env } from "@huggingface/transformers";
import { describe, expect, it } from "vitest";
import { parseOutput } from "../../src/agent/replies/output-parser";
import { createEngine } from "../../src/engine/engine";
import { KvCache } from "../../src/engine/kv-cache";
import { readMetadata } from "../../src/engine/metadata";
import { openEngine } from "../../src/engine/open-engine";
import { loadModel, RewriteError } from "../../src/engine/load-model";
import { CutShort } from "../../src/engine/decoder";
import { SavedPrefixes } from "../../src/engine/saved-prefix";
import { PrefixCache } from "../../src/engine/prefix-cache";
import { lookUpDraft } from "../../src/engine/prompt-lookup";
import { node, value } from "../../src/onnx/onnx";
import { TINY_CONFIG, tinyGraph, tinyModelFiles } from "../support/tiny-model";

const { signal } = new AbortController();
const files = await tinyModelFiles();
const settings = {
  files,
  backend: "native",
  dtype: "q4",
  rewrite: true,
  signal,
  onProgress() {},
  onDiagnostic() {},
};
const open = (changes) => loadModel({ ...settings, ...changes }, TINY_CONFIG, [5, 6, 7]);
const prefixCacheOn = ({ forward, abilities }) => new PrefixCache(forward, abilities);
const best = (logits) => logits.indexOf(Math.max(...logits));
const PROMPT = Array.from({ length: 150 }, (_, at) => 4 + ((at * at) % 23));

describe.each([true, false])("with rewrite: %s", (rewrite) => {
  it("picks the same tokens cached, drafted and rolled back as a plain pass does", async () => {
    const loaded = await open({ rewrite });
    expect(loaded).toMatchObject({ rewritten: rewrite, abilities: { longestPass: 128, rollsBack: true } });
    const prefixCache = prefixCacheOn(loaded);
    await prefixCache.logitsAfter([...PROMPT.slice(0, 100), 9, 9, 9], signal);

    for (const tokens = [...PROMPT]; tokens.length < PROMPT.length + 30;) {
      const [plain] = await loaded.forward(new KvCache(), tokens, 1);
      const picked = best(await prefixCache.logitsAfter(tokens, signal, lookUpDraft(tokens)));
      // Apart from near ties.
      expect(Math.max(...plain) - plain[picked]).toBeLessThan(0.05);
      tokens.push(picked);
    }
  });
});

describe("a saved prefix", () => {
  function createStore() {
    const files = [];
    return {
      files,
      read: async () => files.map((file, id) => ({ id, file })),
      add: async (file, replaced) =>
        void files.splice(0, Infinity, file, ...files.filter((_, id) => !replaced.includes(id))),
      clear: async () => void files.splice(0),
    };
  }

  it("goes on as the cache that it came from, and only under the same key", async () => {
    const [loaded, store] = [await open(), createStore()];
    const prefixCache = prefixCacheOn(loaded);
    const expected = await prefixCache.logitsAfter(PROMPT, signal);
    const keep = () =>
      new SavedPrefixes(store, "v1", expect.unreachable).keep(PROMPT.slice(0, 100), [], prefixCache);
    async function restore(tokens, key = "v1", onFailure = expect.unreachable) {
      const [saved, restored] = [new SavedPrefixes(store, key, onFailure), prefixCacheOn(loaded)];
      await saved.open();
      await saved.restore(tokens, restored);
      return restored;
    }

    await keep();
    for (const length of [100, 60]) {
      const restored = await restore(PROMPT.slice(0, length));
      expect(restored.held(PROMPT)).toBe(length);
      expect(best(await restored.logitsAfter(PROMPT, signal))).toBe(best(expected));
    }
    expect([(await restore(PROMPT, "v2")).held(PROMPT), store.files]).toEqual([0, []]);

    await keep();
    const failures = [];
    store.files[0] = store.files[0].slice(0, -40);
    expect((await restore(PROMPT, "v1", (error) => failures.push(error))).held(PROMPT)).toBe(0);
    expect([failures.length, store.files]).toEqual([1, []]);
  });

  it("replaces an earlier version of the same tools, and no other", async () => {
    const [store, prefixCache] = [createStore(), prefixCacheOn(await open())];
    await prefixCache.logitsAfter(PROMPT, signal);
    const saved = new SavedPrefixes(store, "v1", expect.unreachable);
    await saved.keep(PROMPT.slice(0, 20), [{ name: "send", description: "To Elm Road" }], prefixCache);
    await saved.keep(PROMPT.slice(0, 30), [{ name: "find", description: "In Ash Lane" }], prefixCache);
    await saved.keep(PROMPT.slice(0, 40), [{ name: "send", description: "To Oak Way" }], prefixCache);
    const text = await new Blob(store.files).text();
    expect(["Elm", "Ash", "Oak"].filter((name) => text.includes(` ${name} `))).toEqual(["Ash", "Oak"]);
  });

  it("is no error where there is no memory to copy it", async () => {
    const failures = [];
    const prefixCache = { kvOf: () => new Float32Array(2 ** 53) };
    await new SavedPrefixes(createStore(), "v1", (error) => failures.push(error)).keep(
      PROMPT,
      [],
      prefixCache,
    );
    expect(failures).toEqual([expect.any(RangeError)]);
  });

  it("spares a page seen before all its tools, and a new page those that others share", async () => {
    const prefixes = createStore();
    /** How many tokens a new engine had to read, for a page with a tool for each letter. */
    async function visit(letters) {
      const tools = [...letters].map((name) => ({ name, description: name.repeat(30), parameters: {} }));
      const engine = await openEngine({ ...settings, prefixes });
      const opening = { system: "Help.", tools, lastingTools: tools.length };
      const { usage } = await engine.generate(
        { ...opening, messages: [{ role: "user", content: "Hi" }] },
        signal,
        () => {},
      );
      await engine.dispose();
      return usage.inputTokens - usage.cachedInputTokens;
    }

    const unseen = await visit("axyz");
    await visit("bxyz");
    const [again, sharing] = [await visit("axyz"), await visit("cxyz")];
    expect(again).toBeLessThan(30);
    expect(sharing).toBeLessThan(unseen - 3 * 30);
    expect([await visit("bxyz"), await visit("zyxc"), prefixes.files.length]).toEqual([again, again, 3]);
  });
});

describe("an engine", () => {
  const prompt = (content) => ({ system: "Be brief.", tools: [], messages: [{ role: "user", content }] });

  it("streams what it returns, and reuses its cache for the next message", async () => {
    const engine = await openEngine(settings);
    const pieces = [];
    const first = await engine.generate(prompt("Hello"), signal, (piece) => pieces.push(piece));
    const second = await engine.generate(prompt("Help"), signal, () => {});
    expect(pieces.join("")).toBe(first.text);
    expect(first.usage.cachedInputTokens).toBe(0);
    expect(second.usage.cachedInputTokens).toBeGreaterThan(20);
    await engine.dispose();
  });

  it("lets the reader know of a call that it announced and could not finish", async () => {
    const format = {
      render: () => [],
      async answer(_, __, output) {
        output.text("Sending it now.");
        throw new CutShort();
      },
    };
    const engine = createEngine({
      decoding: { vocabulary: { encode: () => [] }, prefixCache: { held: () => 0 } },
      format,
      maxInputTokens: 1,
    });
    const { text } = await engine.generate(prompt("Send it"), signal, () => {});
    expect(parseOutput(text)).toEqual({ text: "Sending it now.", calls: [], garbled: true });
  });

  it("opens beside another, and leaves transformers.js able to download", async () => {
    const { fetch, customCache } = env;
    const engines = await Promise.all([openEngine(settings), openEngine(settings)]);
    expect(env.fetch).toBe(fetch);
    expect(env.customCache).toBe(customCache);
    await Promise.all(engines.map((engine) => engine.dispose()));
  });

  it("holds to maxInputTokens", async () => {
    const engine = await openEngine({ ...settings, maxInputTokens: 1000 });
    expect(engine.fits(prompt("a".repeat(10)))).toBe(true);
    expect(engine.fits(prompt("a".repeat(1000)))).toBe(false);
    expect(engine.fits(prompt("a".repeat(1e7)))).toBe(false);
    await expect(engine.generate(prompt("a".repeat(1000)), signal, () => {})).rejects.toThrow("too long");
  });
});

describe("a model that cannot be run", () => {
  const withGraph = async (change) => {
    const graph = await tinyGraph();
    change(graph);
    return { files: await tinyModelFiles(graph) };
  };

  it("asks for a new worker when it fails after the rewrites", async () => {
    const broken = await withGraph((graph) =>
      graph.nodes.splice(-1, 1, node("NoSuchOperator", ["attention_mask"], ["logits"])),
    );
    await expect(open(broken)).rejects.toThrow(RewriteError);
    await expect(open({ ...broken, rewrite: false })).rejects.not.toThrow(RewriteError);
  });

  it("is refused by its cause", async () => {
    const recurrent = await withGraph((graph) => graph.outputs.push(value("present_conv.0", 1, [1])));
    await expect(open(recurrent)).rejects.toThrow("a state other than keys and values");
    await expect(open({ dtype: "q4f16" })).rejects.toThrow("no onnx/model_q4f16.onnx");
    const replaced = (path, text) => readMetadata(new Map([...files, [path, new Blob([text])]]));
    await expect(replaced("config.json", "<html>")).rejects.toThrow("config.json is not valid JSON");
    await expect(replaced("tokenizer_config.json", "{}")).rejects.toThrow("no chat template");
  });
});
