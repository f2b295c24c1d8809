import { getEventListeners } from "node:events";
import { firstValueFrom } from "rxjs";
import { describe, expect, test, vi } from "vitest";
import { engineModule, gpu, InlineWorker, PROMPT, serveRuntime, setUp } from "./harness.js";
import { hurry } from "../../support/fake-browser.js";
import { GRAPH, MIB, modelFiles, noise } from "../../support/model-server.js";
import { readManifests, withDatabase } from "../../../src/storage/database";

const { loadEngine, RewriteError } = engineModule;

const CACHED = { state: "needs-download", cached: true };
const ABORTED = { name: "AbortError" };
const forever = () => new Promise(() => undefined);

describe("downloading and loading", () => {
  test("A7: prepare stores, asks for persistence, loads, and ends at 1", async () => {
    const { host, open, engine } = await setUp(modelFiles(5 * MIB));
    host.onGraph({ dropAt: 3 * MIB }, 1);
    const { provider, ask } = open({ maxInputTokens: 500 });
    const progress = [];
    const stages = new Set();
    loadEngine.mockImplementationOnce(async ({ onProgress }) => (onProgress(0.5), engine));
    await provider.prepare((fraction, stage) => (progress.push(fraction), stages.add(stage)));
    expect(progress).toEqual(progress.toSorted((a, b) => a - b));
    expect([...stages]).toEqual(["fetching", "retrying", "starting"]);
    expect(progress.slice(-3)).toEqual([0.9, expect.closeTo(0.95), 1]);
    expect(progress[0]).toBe(0);
    expect(progress.some((at) => at > 0.3 && at < 0.7)).toBe(true);
    expect(progress.at(-1)).toBe(1);
    expect(navigator.storage.persist).toHaveBeenCalled();
    expect(await provider.availability()).toEqual({ state: "available" });
    expect(loadEngine.mock.lastCall[0]).toMatchObject({
      device: "wasm",
      dtype: "q4",
      rewrite: true,
      maxInputTokens: 500,
    });

    const onToken = vi.fn();
    expect(await ask({ onToken })).toEqual({ text: "Hi", model: "/model/" });
    expect(onToken.mock.calls).toEqual([["H"], ["i"]]);
  });

  test("A15: the engine's headway through a prompt reaches the caller of a warm and of a generation", async () => {
    const { engine, openReady } = await setUp();
    const { provider, ask } = await openReady();
    engine.warm.mockImplementation(async (_, __, onRead) => onRead());
    engine.generate.mockImplementation(async (_, __, ___, onRead) => (onRead(), onRead(), { text: "" }));
    const [warming, generating] = [vi.fn(), vi.fn()];
    await provider.warm({ system: "Help.", tools: [] }, new AbortController().signal, warming);
    await ask({ onRead: generating });
    expect([warming.mock.calls.length, generating.mock.calls.length]).toEqual([1, 2]);
  });

  test("on WASM, a self-check is remembered for one graph, until the engine fails", async () => {
    const { engine, openReady } = await setUp();
    const { ask } = await openReady();
    const { rememberCheck } = loadEngine.mock.lastCall[0];
    const abilities = { longestPass: 128, rollsBack: true };
    const check = vi.fn(async () => abilities);
    async function checksAfter(graph) {
      expect(await rememberCheck(Uint8Array.of(graph), check)).toEqual(abilities);
      return check.mock.calls.length;
    }
    expect([await checksAfter(1), await checksAfter(1), await checksAfter(2)]).toEqual([1, 1, 2]);
    engine.generate.mockRejectedValueOnce(new Error("Not a number"));
    await expect(ask()).rejects.toThrow("Not a number");
    expect(await checksAfter(2)).toBe(3);
  });

  test("a download, a load, a warm and a generation are each timed", async () => {
    const { provider, ask, diagnostics } = await (await setUp()).openReady();
    await provider.warm({ system: "Help.", tools: [] }, new AbortController().signal);
    await provider.fits(PROMPT);
    await ask();
    expect(diagnostics).toEqual(
      ["download", "load", "warm", "generation"].map((name) => ({
        type: "timing",
        name,
        ms: expect.any(Number),
      })),
    );
  });

  test("A8: a cancelled download rejects with an AbortError, then shows the bytes that are left", async () => {
    const { host, open } = await setUp(modelFiles(5 * MIB));
    host.onGraph({ stallAt: 3 * MIB });
    const { provider } = open();
    const changed = firstValueFrom(provider.changes$);
    const controller = new AbortController();
    const preparing = provider.prepare(
      (fraction) => fraction > 0.3 && controller.abort("why"),
      controller.signal,
    );
    await expect(preparing).rejects.toMatchObject(ABORTED);
    await changed;
    const { bytes, note } = await provider.availability();
    expect(bytes).toBeLessThanOrEqual(3 * MIB);
    expect(note).toContain("continues");
  });

  test("A9: a return visit is cached, and loads and answers with no request", async () => {
    const { open, openReady, workers } = await setUp();
    await openReady();
    await loadEngine.mock.lastCall[0].prefixes.add(new Blob(["kept"]), []);
    fetch.mockClear();
    const { provider, ask } = open({ models: ["/model/", "/other/"] });
    expect(await provider.availability()).toEqual(CACHED);
    expect(workers).toHaveLength(1);
    expect(await Promise.all([provider.fits(PROMPT), ask()])).toMatchObject([true, { text: "Hi" }]);
    expect(loadEngine).toHaveBeenCalledTimes(2);
    expect(await (await loadEngine.mock.lastCall[0].prefixes.read())[0].file.text()).toBe("kept");
    expect(fetch).not.toHaveBeenCalled();
  });

  test("a prompt's measuring, once cancelled, starts no worker", async () => {
    const { open, openReady, workers } = await setUp();
    await openReady();
    const stop = new AbortController();
    const fits = open().provider.fits(PROMPT, stop.signal);
    stop.abort();
    await expect(fits).rejects.toMatchObject(ABORTED);
    expect(workers).toHaveLength(1);
  });

  test("A7: only prepare downloads", async () => {
    const { open } = await setUp();
    const { provider, ask } = open();
    for (const work of [
      ask,
      () => provider.fits(PROMPT),
      () => provider.load(vi.fn()),
      () => provider.warm(PROMPT),
    ]) {
      await expect(work()).rejects.toThrow("download it first");
    }
    expect(fetch).not.toHaveBeenCalled();
  });

  test("a release with a new runtime replaces the old one and keeps the model", async () => {
    const { host, open, openReady } = await setUp();
    await openReady();
    serveRuntime(noise(128));
    await open().ask();
    expect(loadEngine.mock.lastCall[0].runtime.binary.size).toBe(128);
    expect(await readManifests()).toHaveLength(2);
    expect(host.graphRequests()).toHaveLength(1);
  });

  test("bytes that were damaged on disk lead back to a download of that file alone", async () => {
    const { host, open, openReady } = await setUp();
    await openReady();
    await withDatabase((store) =>
      store.put("chunks", new Blob([noise(4096, 5)]), [host.folder, "q4", GRAPH, 0]),
    );
    loadEngine.mockRejectedValueOnce(new RewriteError("bad protobuf"));
    const { provider, ask, fallbacks } = open();
    await expect(ask()).rejects.toThrow(`damaged files (${GRAPH})`);
    expect(await provider.availability()).toMatchObject({ state: "needs-download", bytes: 4096 });
    expect(host.graphRequests().length).toBe(1);
    expect(fallbacks()).toEqual([]);
    await provider.prepare(vi.fn());
    expect((await ask()).text).toBe("Hi");
  });
});

describe("the worker", () => {
  test("a cancel reaches the engine, and the next generation waits for that pass to end", async () => {
    const { engine, openReady, workers } = await setUp();
    const { ask } = await openReady();
    const pass = {};
    engine.generate.mockImplementationOnce(async (_, signal, onToken) => {
      onToken("…");
      await new Promise((end) => Object.assign(pass, { end, signal }));
      signal.throwIfAborted();
    });
    const controller = new AbortController();
    await expect(ask({ signal: controller.signal, onToken: () => controller.abort() })).rejects.toMatchObject(
      ABORTED,
    );
    const next = ask();
    await vi.waitUntil(() => pass.signal.aborted);
    expect(engine.generate).toHaveBeenCalledOnce();
    pass.end();
    expect((await next).text).toBe("Hi");
    expect(workers).toHaveLength(1);
  });

  test("a prompt that is too long keeps its error's name, and the worker", async () => {
    const { engine, openReady, alive } = await setUp();
    const { ask } = await openReady();
    engine.generate.mockRejectedValueOnce(
      Object.assign(new Error("Too long."), { name: "PromptTooLongError" }),
    );
    await expect(ask()).rejects.toMatchObject({
      name: "PromptTooLongError",
      message: expect.stringContaining("Too long."),
    });
    expect(alive()).toHaveLength(1);
  });

  test.each([
    ["runs out of memory", () => Promise.reject(new RangeError("Out of memory")), "Out of memory"],
    ["throws a bare number", () => Promise.reject(5021), "error 5021"],
    [
      "aborts unasked",
      () => Promise.reject(new DOMException("Device is lost", "AbortError")),
      "Device is lost",
    ],
  ])("one that %s is ended, and the next message gets a fresh one", async (_, fail, message) => {
    const { engine, openReady, alive } = await setUp();
    const { provider, ask } = await openReady();
    engine.generate.mockImplementationOnce(fail);
    await expect(ask()).rejects.toMatchObject({
      name: "WorkerError",
      message: expect.stringContaining(message),
    });
    expect(alive()).toEqual([]);
    expect(await provider.availability()).toEqual(CACHED);
    expect((await ask()).text).toBe("Hi");
  });

  test("one that hangs is ended after the cancel, and a message behind it goes to a fresh one", async () => {
    const { engine, openReady, workers } = await setUp();
    const { ask } = await openReady();
    hurry(100);
    engine.generate.mockImplementationOnce(forever);
    await expect(ask({ signal: AbortSignal.timeout(100) })).rejects.toMatchObject(ABORTED);
    expect((await ask()).text).toBe("Hi");
    expect(workers.map(({ terminated }) => terminated)).toEqual([true, false]);
  });

  test("A15: one that crashes between messages is announced, so that the next load is not timed as a step", async () => {
    const { openReady, workers } = await setUp();
    const { provider } = await openReady();
    // The download's own announcement passes first.
    await new Promise((resolve) => setTimeout(resolve, 50));
    const changed = firstValueFrom(provider.changes$);
    workers[0].dispatchEvent(Object.assign(new Event("error"), { message: "Out of memory" }));
    await changed;
    expect(await provider.availability()).toEqual(CACHED);
  });

  test("a load that hangs ends with an error", async () => {
    const { open, openReady } = await setUp();
    await openReady();
    hurry(400);
    loadEngine.mockImplementationOnce(forever);
    await expect(open().ask()).rejects.toThrow("stopped responding");
  });

  test("restarts have a budget, which a finished reply refills", async () => {
    const { engine, openReady, workers } = await setUp();
    const { provider, ask } = await openReady();
    async function crash(times) {
      for (let crashed = 0; crashed < times; crashed++) {
        expect(provider.broken).toBeUndefined();
        engine.generate.mockRejectedValueOnce(new Error("Crashed."));
        await expect(ask()).rejects.toThrow("Crashed.");
      }
    }
    await crash(2);
    await ask();
    await crash(3);
    expect(provider.broken).toContain("Crashed.");
    await expect(ask()).rejects.toThrow("Crashed.");
    expect(workers).toHaveLength(5);
  });

  test("a rewritten graph that does not start is run untouched, in a new worker", async () => {
    const { openReady, workers } = await setUp();
    loadEngine.mockRejectedValueOnce(new RewriteError("No such operator."));
    const { fallbacks } = await openReady();
    expect(loadEngine.mock.calls.map(([{ rewrite }]) => rewrite)).toEqual([true, false]);
    expect(workers.map(({ terminated }) => terminated)).toEqual([true, false]);
    expect(fallbacks()).toEqual([
      { type: "fallback", from: "rewrite", reason: expect.stringContaining("operator") },
    ]);
  });

  test("200 messages leave no listener behind", async () => {
    const { openReady, workers } = await setUp();
    const { ask } = await openReady();
    const { signal } = new AbortController();
    const listeners = () =>
      [getEventListeners(workers[0], "message"), getEventListeners(signal, "abort")].flat();
    const before = listeners().length;
    for (let sent = 0; sent < 200; sent++) await ask({ signal });
    expect(listeners()).toHaveLength(before);
  });
});

describe("a GPU that fails", () => {
  const devices = () => loadEngine.mock.calls.map(([{ device }]) => device);

  test("to load falls back to WASM on the same file, with the rewritten graph", async () => {
    const { openReady } = await setUp();
    navigator.gpu = gpu({ f16: false });
    // The engine cannot tell a GPU that does not start from a rewritten graph that does not.
    loadEngine
      .mockRejectedValueOnce(new RewriteError("No pipeline."))
      .mockRejectedValueOnce(new Error("No pipeline."));
    const { fallbacks } = await openReady();
    expect(devices()).toEqual(["webgpu", "webgpu", "wasm"]);
    expect(loadEngine.mock.calls.map(([{ rewrite }]) => rewrite)).toEqual([true, false, true]);
    expect(fallbacks().map(({ from }) => from)).toEqual(["rewrite", "webgpu"]);
  });

  test("while running gets one more chance", async () => {
    const { engine, openReady } = await setUp();
    navigator.gpu = gpu({ f16: false });
    const { ask } = await openReady();
    engine.generate.mockRejectedValueOnce(new Error("Lost.")).mockRejectedValueOnce(new Error("Lost."));
    for (let lost = 0; lost < 2; lost++) await expect(ask()).rejects.toThrow("Lost.");
    await ask();
    expect(devices()).toEqual(["webgpu", "webgpu", "wasm"]);
  });

  test("A7: in half precision asks for the file in full precision, runs that on the GPU, and keeps only that", async () => {
    const { host, open } = await setUp(modelFiles(4096, { "onnx/model_q4f16.onnx": noise(8) }));
    navigator.gpu = gpu();
    loadEngine.mockRejectedValueOnce(new Error("No pipeline."));
    const { provider, ask } = open();
    await expect(provider.prepare(vi.fn())).rejects.toThrow("The GPU failed");
    expect(await provider.availability()).toMatchObject({
      bytes: 4131,
      note: expect.stringContaining("GPU"),
    });
    expect(host.graphRequests()).toEqual([]);
    await provider.prepare(vi.fn());
    expect((await ask()).text).toBe("Hi");
    expect(devices()).toEqual(["webgpu", "webgpu"]);
    await open().ask();
    expect(loadEngine.mock.calls.map(([{ dtype }]) => dtype)).toEqual(["q4f16", "q4", "q4"]);
  });
});

describe("letting go", () => {
  test("A10: selectModel ends the worker, and refuses an unknown id", async () => {
    const { openReady, alive } = await setUp();
    const { provider } = await openReady({ models: ["acme/tiny"] });
    expect(() => provider.selectModel("acme/huge")).toThrow('Unknown model "acme/huge"');
    provider.selectModel("acme/tiny");
    expect(alive()).toEqual([]);
    expect(await provider.availability()).toEqual({ state: "needs-download" });
    expect(provider.models()).toMatchObject([{ cached: true }, { cached: false, selected: true }]);
  });

  test("dispose ends one provider's worker and fails its work, and leaves another's", async () => {
    const { engine, openReady, alive } = await setUp();
    const [one, other] = [await openReady(), await openReady()];
    engine.generate.mockImplementationOnce(() => (one.provider.dispose(), forever()));
    await expect(one.ask()).rejects.toThrow("unloaded");
    expect(alive().length).toBe(1);
    expect((await other.ask()).text).toBe("Hi");
  });

  test("removeModel frees the store, and the memory of every tab", async () => {
    const { openReady, alive } = await setUp();
    const [one, other] = [await openReady(), await openReady()];
    const changed = firstValueFrom(other.provider.changes$);
    await one.provider.removeModel("/model");
    await changed;
    expect(await other.provider.availability()).toEqual({ state: "needs-download", bytes: 4131 });
    expect(alive()).toEqual([]);
    expect(await readManifests()).toEqual([]);
  });

  test("A18: a worker given as an instance is unloaded, never terminated, and can be shared", async () => {
    const { engine, openReady } = await setUp();
    const worker = new InlineWorker();
    const [one, other] = [await openReady({ worker }), await openReady({ worker })];
    one.provider.dispose();
    await vi.waitUntil(() => engine.dispose.mock.calls.length === 1);
    expect((await other.ask()).text).toBe("Hi");
    expect(worker.terminated).toBe(false);
  });

  test("a cancel that waits behind another adapter's reply is not taken for a hang", async () => {
    const { engine, openReady } = await setUp();
    const worker = new InlineWorker();
    const [one, other] = [await openReady({ worker }), await openReady({ worker })];
    const pause = () => new Promise((resolve) => AbortSignal.timeout(300).addEventListener("abort", resolve));
    hurry(100);
    engine.generate.mockImplementationOnce(() => pause().then(() => ({ text: "Slow" })));
    const slow = one.ask();
    await expect(other.ask({ signal: AbortSignal.timeout(20) })).rejects.toMatchObject(ABORTED);
    expect((await slow).text).toBe("Slow");
    expect((await other.ask()).text).toBe("Hi");
  });

  test("A18: after a fatal error, an instance says to pass a function", async () => {
    const { engine, openReady } = await setUp();
    const worker = new InlineWorker();
    const { ask } = await openReady({ worker });
    engine.generate.mockRejectedValueOnce(new Error("Crashed."));
    for (let asked = 0; asked < 2; asked++) await expect(ask()).rejects.toThrow(/Crashed.*as a function/);
    expect(worker.terminated).toBe(false);
    expect(engine.generate.mock.calls.length).toBe(1);
  });
});
