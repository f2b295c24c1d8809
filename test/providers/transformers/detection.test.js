import { firstValueFrom } from "rxjs";
import { describe, expect, test, vi } from "vitest";
import { engineModule, gpu, setUp } from "./harness.js";
import { openDB } from "idb";
import { GRAPH, modelFiles, noise } from "../../support/model-server.js";
import { DEFAULT_MODEL, PAGE_MODEL } from "../../../src/models/catalogue";
import { createTransformersProvider } from "../../../src/providers/transformers";

const { loadEngine } = engineModule;

const Q4 = 928_228_577;
const Q4F16 = 578_921_742;

describe("the default model", () => {
  async function detect(hardware, options) {
    const { open, workers } = await setUp();
    Object.assign(navigator, hardware);
    const availability = await open({ model: DEFAULT_MODEL, ...options }).provider.availability();
    expect(fetch).not.toHaveBeenCalled();
    expect(workers).toEqual([]);
    return availability;
  }

  test.each([
    ["no GPU", {}, {}, Q4],
    ["a GPU with shader-f16", { gpu: gpu() }, {}, Q4F16],
    ["a GPU without it", { gpu: gpu({ f16: false }) }, {}, Q4],
    ["a software GPU", { gpu: gpu({ software: true }) }, {}, Q4],
    ["a software GPU that is asked for", { gpu: gpu({ software: true }) }, { device: "webgpu" }, Q4F16],
    ["a GPU that is not wanted", { gpu: gpu() }, { device: "wasm" }, Q4],
    ["a GPU with small buffers", { gpu: gpu({ maxBuffer: 2 ** 27 }) }, {}, Q4],
    ["a GPU that throws", { gpu: { requestAdapter: () => Promise.reject(new Error()) } }, {}, Q4],
  ])("A7: with %s, has its size with no request and no worker", async (_, hardware, options, bytes) => {
    expect(await detect(hardware, options)).toEqual({ state: "needs-download", bytes });
  });

  test.each([
    [{}, { dtype: "q4f16" }, "shader-f16"],
    [{ gpu: gpu({ f16: false }) }, { dtype: "q4f16" }, "shader-f16"],
    [{}, { device: "webgpu" }, "no GPU"],
    [{ deviceMemory: 1 }, {}, "about 1657 MB of memory, and the limit is 805 MB"],
    [{ deviceMemory: 2, gpu: gpu() }, {}, "too large"],
    [{ userAgent: "Mozilla/5.0 (iPhone) Mobile/15E148 Safari/604.1", gpu: gpu() }, {}, "limit is 1500 MB"],
    [{ userAgent: "Mozilla/5.0 (Macintosh) Safari/605.1.15", maxTouchPoints: 5 }, {}, "limit is 1500 MB"],
    [
      { gpu: gpu({ maxBuffer: 2 ** 27 }) },
      { dtype: "q4f16" },
      "a GPU buffer of 311 MB, and the limit is 134 MB",
    ],
  ])("on %j with %j is unavailable, and says why", async (hardware, options, reason) => {
    expect(await detect(hardware, options)).toMatchObject({
      state: "unavailable",
      reason: expect.stringContaining(reason),
    });
  });
});

test.each(["/model/", "/model", "../model", " /model/ "])(
  "the folder %j is asked for its size",
  async (model) => {
    const { host, open } = await setUp();
    expect(await open({ model }).provider.availability()).toEqual({ state: "needs-download", bytes: 4131 });
    expect(host.log.filter(({ method }) => method === "GET").map(({ path }) => path)).toEqual([
      "config.json",
    ]);
  },
);

test("a size that comes too late for detection is announced, and then known", async () => {
  const { open } = await setUp();
  const { provider } = open();
  let answer;
  const held = new Promise((resolve) => (answer = resolve));
  const send = fetch;
  vi.stubGlobal("fetch", (...request) => held.then(() => send(...request)));
  expect(await provider.availability()).toEqual({ state: "needs-download" });
  answer();
  await firstValueFrom(provider.changes$);
  expect(await provider.availability()).toEqual({ state: "needs-download", bytes: 4131 });
});

test("A7: other origins are asked nothing, and a model outside the catalogue shows its id", async () => {
  const { host, open } = await setUp();
  const models = [`${host.cdn}/model/`, "acme/tiny", `https://huggingface.co/${DEFAULT_MODEL}`];
  const { provider } = open({ model: undefined, models });
  expect(provider.models()).toEqual([]);
  expect(await provider.availability()).toEqual({ state: "needs-download" });
  expect(provider.models()).toMatchObject([
    { label: models[0], selected: true, cached: false },
    { label: "acme/tiny", selected: false },
    { label: "Qwen3 0.6B", bytes: Q4, recommended: true },
  ]);
  expect(fetch).not.toHaveBeenCalled();
});

test("a folder that holds only q4 runs that on the GPU", async () => {
  const { openReady } = await setUp();
  navigator.gpu = gpu();
  await openReady();
  expect(loadEngine.mock.lastCall[0]).toMatchObject({ device: "webgpu", dtype: "q4" });
});

test("a stored dtype is used rather than a better one that needs a download", async () => {
  const { open, openReady } = await setUp(modelFiles(8, { "onnx/model_q4f16.onnx": noise(4) }));
  await openReady();
  navigator.gpu = gpu();
  expect(await open().provider.availability()).toEqual({ state: "needs-download", cached: true });
});

test("a hub model that has only q4 is downloaded as that, unless q4f16 was asked for", async () => {
  const { open, openReady } = await setUp();
  navigator.gpu = gpu();
  const insisting = open({ model: "acme/tiny", dtype: "q4f16" }).provider;
  await expect(insisting.prepare(vi.fn())).rejects.toThrow("model_q4f16.onnx was not found");
  await openReady({ model: "acme/tiny" });
  expect(loadEngine.mock.lastCall[0]).toMatchObject({ device: "webgpu", dtype: "q4" });
});

test("on a phone, the picker says which model is too large and offers the one that fits", async () => {
  const { open } = await setUp();
  Object.assign(navigator, { userAgent: "iPhone Mobile", gpu: gpu() });
  const { provider } = open({ model: DEFAULT_MODEL, models: [PAGE_MODEL] });
  await provider.availability();
  const [large, small] = provider.models();
  expect(large).toMatchObject({ unavailable: true, sentence: { code: "device.memory" } });
  expect(small.unavailable).toBe(undefined);
  expect(small.sentence).toEqual({ code: "brief.page-model" });
});

test("a slow check does not put an earlier selection back in the picker", async () => {
  const { open } = await setUp();
  const { provider } = open({ models: ["acme/tiny"] });
  let answer;
  const held = new Promise((resolve) => (answer = resolve));
  const send = fetch;
  const slowOnce = vi.fn(send).mockImplementationOnce((...request) => held.then(() => send(...request)));
  vi.stubGlobal("fetch", slowOnce);
  const slow = provider.availability();
  await vi.waitUntil(() => slowOnce.mock.calls.length > 0);
  provider.selectModel("acme/tiny");
  await provider.availability();
  answer();
  await slow;
  expect(provider.models().map(({ selected }) => selected)).toEqual([false, true]);
});

test("an unknown option throws", () => {
  expect(() => createTransformersProvider({ modle: "a/b" })).toThrow('no option "modle"');
});

test("a missing file is an error of the download that names it", async () => {
  const { host, open } = await setUp();
  delete host.files[GRAPH];
  const { provider } = open();
  expect(await provider.availability()).toEqual({ state: "needs-download" });
  await expect(provider.prepare(vi.fn())).rejects.toThrow(`/model/${GRAPH} answered with HTTP 404`);
});

test("a hub model that turns out too large is refused before its graph is fetched", async () => {
  const { host, open } = await setUp(modelFiles(4e6));
  navigator.deviceMemory = 2 ** -8;
  await expect(open({ model: "acme/tiny" }).provider.prepare(vi.fn())).rejects.toThrow(
    "can run 1 MB at most",
  );
  expect(host.graphRequests()).toEqual([]);
});

test.each([
  ["blocks storage", () => vi.spyOn(indexedDB, "open").mockThrow(new DOMException("", "SecurityError"))],
  [
    "blocks storage",
    () =>
      vi
        .spyOn(IDBObjectStore.prototype, "put")
        .mockThrow(new DOMException("Error preparing Blob", "UnknownError")),
  ],
  ["newer browser", () => vi.stubGlobal("AbortSignal", class {})],
  ["newer version", async () => (await openDB("webmcp-agents-local-agent", 99)).close()],
  ["HTTPS", () => vi.stubGlobal("isSecureContext", false)],
])("an unusable store is unavailable: %s", async (reason, spoil) => {
  const { open } = await setUp();
  await spoil();
  expect((await open().provider.availability()).reason).toContain(reason);
});

test("on a server it is unavailable", async () => {
  expect((await createTransformersProvider({ model: "/model/" }).availability()).reason).toContain("browser");
});

test.each(
  Object.entries({
    model: " ",
    models: "a/b",
    dtype: "q8",
    device: "cpu",
    worker: "w.js",
    maxInputTokens: NaN,
    runtimeUrl: 1,
  }),
)("a wrong %s is named", (name, value) => {
  expect(() => createTransformersProvider({ [name]: value })).toThrow(new RegExp(`^${name} must be`));
});
