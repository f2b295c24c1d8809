import { createHash } from "node:crypto";
import { describe, expect, test, vi } from "vitest";
import { engineModule, gpu, setUp } from "./harness.js";
import { GRAPH, modelFiles } from "../../support/model-server.js";
import { tinyAdapter, tinyOriginals } from "../../support/tiny-originals.js";
import { PAGE_BASE, PAGE_MODEL } from "../../../src/models/catalogue";
import { readManifests } from "../../../src/storage/database";

const { loadEngine } = engineModule;

const WEIGHTS = "model.safetensors";
const ADAPTER = "adapter_model.safetensors";
const DATA = "onnx/model_q8.onnx_data";
const STORED = { state: "needs-download", cached: true };
const [OLD, NEW] = ["b".repeat(40), "c".repeat(40)];

const sizeOf = (files) => Object.values(files).reduce((sum, { length }) => sum + length, 0);
const bytesOf = async (blob) => Buffer.from(await blob.arrayBuffer());
const withoutTemplate = async () => ({
  ...(await tinyOriginals()),
  "tokenizer_config.json": Buffer.from("{}"),
});
const loadedFiles = () => loadEngine.mock.lastCall[0].files;
const loadedWeights = async () => (await bytesOf(loadedFiles().get(DATA))).toString("base64");
const storedVariants = async () =>
  (await readManifests()).filter(({ source }) => source !== "runtime").map(({ variant }) => variant);

describe.each(["/model/", "acme/tiny"])("%s", (model) => {
  test.each([false, true])(
    "safetensors (sharded: %s) are converted, and only the result is kept",
    async (sharded) => {
      const { open, openReady } = await setUp(await tinyOriginals({ sharded }));
      await openReady({ model });
      expect([...loadedFiles().keys()]).toEqual(expect.arrayContaining(["onnx/model_q8.onnx", DATA]));
      expect(await storedVariants()).toEqual(["q8"]);
      fetch.mockClear();
      expect(await open({ model }).provider.availability()).toEqual(STORED);
      expect(fetch).not.toHaveBeenCalled();
    },
  );

  test("an export wins over safetensors", async () => {
    const { host, openReady } = await setUp({ ...(await tinyOriginals()), ...modelFiles() });
    await openReady({ model });
    expect(host.weightRequests()).toEqual([GRAPH]);
    expect(await storedVariants()).toEqual(["q4"]);
  });

  test("a converted folder is stored as it is", async () => {
    const { host, openReady } = await setUp(await tinyOriginals());
    const { provider } = await openReady({ model });
    const converted = [...loadedFiles()].map(async ([path, blob]) => [path, await bytesOf(blob)]);
    host.files = Object.fromEntries(await Promise.all(converted));
    await provider.removeModel(model);
    await openReady({ model });
    expect(await bytesOf(loadedFiles().get(DATA))).toEqual(host.files[DATA]);
    expect(await storedVariants()).toEqual(["q8"]);
  });

  test("an adapter is merged into its base, at the revision that it names", async () => {
    const base = await tinyOriginals();
    const { host, openReady } = await setUp(tinyAdapter({ revision: OLD }));
    host.publish("acme/base", OLD, base);
    host.publish("acme/plain", OLD, base);
    host.publish("acme/base", NEW, {});
    await openReady({ model });
    expect(host.weightRequests()).toEqual([ADAPTER, WEIGHTS]);
    const merged = await loadedWeights();
    await openReady({ model: "acme/plain" });
    expect(await loadedWeights()).not.toBe(merged);

    // With its base beside it, the hub is not needed.
    await (await openReady({ model })).provider.removeModel(model);
    host.files = { ...base, ...tinyAdapter({ base_model_name_or_path: "./anywhere" }) };
    await openReady({ model });
    expect(await loadedWeights()).toBe(merged);
  });

  test.each([
    ["an unknown architecture", () => tinyOriginals({ model_type: "mamba" }), "cannot run"],
    ["a model with no chat template", withoutTemplate, "no chat template"],
    [
      "an export with no chat template",
      () => modelFiles(8, { "tokenizer_config.json": Buffer.from("{}") }),
      "no chat template",
    ],
    [
      "an export with convolutions",
      () => modelFiles(8, { "config.json": Buffer.from('{"layer_types":["full_attention","conv"]}') }),
      '"conv" layers',
    ],
    [
      "an adapter of a base with none",
      () => tinyAdapter({ base_model_name_or_path: "acme/mute" }),
      "no chat template",
    ],
    ["DoRA", () => tinyAdapter({ base_model_name_or_path: "acme/good", use_dora: true }), "use_dora"],
    [
      "rsLoRA beside its base",
      async () => ({ ...(await tinyOriginals()), ...tinyAdapter({ use_rslora: true }) }),
      "use_rslora",
    ],
    ["an adapter of an unknown architecture", () => tinyAdapter(), "cannot run"],
    [
      "an adapter of a local base",
      () => tinyAdapter({ base_model_name_or_path: "../base" }),
      "must be a hub id",
    ],
    [
      "an adapter of a missing base",
      () => tinyAdapter({ base_model_name_or_path: "a/b" }),
      "no public model a/b",
    ],
    [
      "a shard outside the folder",
      () => ({ [`${WEIGHTS}.index.json`]: Buffer.from('{"weight_map":{"a":"../a.safetensors"}}') }),
      "same folder",
    ],
    ["a folder of another format", () => ({ "config.json": Buffer.from("{}") }), `no ${WEIGHTS} or adapter`],
  ])("%s is refused before any weights", async (_, files, message) => {
    const { host, open } = await setUp(await files());
    host.publish("acme/base", OLD, await tinyOriginals({ model_type: "mamba" }));
    host.publish("acme/good", NEW, await tinyOriginals());
    host.publish("acme/mute", "d".repeat(40), await withoutTemplate());
    await expect(open({ model }).provider.prepare(vi.fn())).rejects.toThrow(message);
    expect(host.weightRequests()).toEqual([]);
    expect(await readManifests()).toEqual([]);
  });

  test("an adapter that does not fit fails, and its repair does not cost the base again", async () => {
    const { host, open } = await setUp(tinyAdapter({ matrix: "nothing" }));
    host.publish("acme/base", OLD, await tinyOriginals());
    const { provider } = open({ model });
    await expect(provider.prepare(vi.fn())).rejects.toThrow("matches no matrix");
    Object.assign(host, { commit: NEW, files: tinyAdapter() });
    await provider.prepare(vi.fn());
    expect(host.weightRequests()).toEqual([ADAPTER, WEIGHTS, ADAPTER]);
  });
});

test("an adapter that is deployed again while its base comes does not cost the base again", async () => {
  const { host, open } = await setUp(tinyAdapter());
  host.publish("acme/base", OLD, await tinyOriginals());
  const redeployed = tinyAdapter({ r: 4 });
  host.fault = ({ method, path }) => void (method === "GET" && path === WEIGHTS && (host.files = redeployed));
  const { provider } = open();
  await expect(provider.prepare(vi.fn())).rejects.toThrow("changed during the download");
  await provider.prepare(vi.fn());
  expect(host.weightRequests()).toEqual([ADAPTER, WEIGHTS, ADAPTER]);
});

test("the card gives the size of the originals, and memory is judged by the converted model", async () => {
  const files = await tinyOriginals({ max_position_embeddings: 64 });
  const { open } = await setUp(files);
  navigator.deviceMemory = (1.5 * sizeOf(files)) / 2 ** 30;
  const { provider } = open();
  expect(await provider.availability()).toEqual({ state: "needs-download", bytes: sizeOf(files) });
  await provider.prepare(vi.fn());
  expect(await provider.availability()).toEqual({ state: "available" });
});

test("a chat template may have a file of its own", async () => {
  const { openReady } = await setUp({
    ...(await withoutTemplate()),
    "chat_template.jinja": Buffer.from("hi"),
  });
  await openReady();
  expect(await storedVariants()).toEqual(["q8"]);
});

test("a converted model's memory is estimated by the page model's ratio, whenever its size is learnt", async () => {
  const files = modelFiles(4096, {
    "config.json": Buffer.from('{"local_agent":{"dtype":"q8"}}'),
    "onnx/model_q8.onnx": Buffer.alloc(100_000),
  });
  const { open, openReady } = await setUp(files);
  const allow = (ratio) => (navigator.deviceMemory = (ratio * 100_000) / 0.75 / 2 ** 30);
  allow(3.5);
  expect((await open().provider.availability()).reason).toContain("too large");
  await expect(open({ model: "acme/tiny" }).provider.prepare(vi.fn())).rejects.toThrow("at most");
  allow(3.7);
  await openReady();
  // An estimate does not take away a model that the visitor already has.
  allow(3.5);
  expect(await open().provider.availability()).toEqual(STORED);
});

test("room is needed for the originals and the converted model together", async () => {
  const files = await tinyOriginals();
  const { host, open } = await setUp(files);
  navigator.storage.estimate = async () => ({ quota: sizeOf(files) + 1000, usage: 0 });
  await expect(open().provider.prepare(vi.fn())).rejects.toThrow("too little space");
  expect(host.weightRequests()).toEqual([]);
});

test("one copy serves every device and dtype, so a GPU that fails costs no download", async () => {
  const { host, open, openReady } = await setUp(await tinyOriginals());
  navigator.gpu = gpu();
  loadEngine.mockRejectedValueOnce(new Error("No such kernel"));
  await openReady();
  expect(loadEngine.mock.calls.map(([{ device }]) => device)).toEqual(["webgpu", "wasm"]);
  expect(host.weightRequests()).toEqual([WEIGHTS]);
  expect(await open({ device: "wasm", dtype: "q4f16" }).provider.availability()).toEqual(STORED);
});

describe("PAGE_MODEL", () => {
  const measure = (bytes) => ({
    size: bytes.length,
    sha256: createHash("sha256").update(bytes).digest("hex"),
  });

  /** Builds the package with `adapter`, for a site that serves `served` as its weights. */
  function ship(adapter, served = adapter[ADAPTER]) {
    const { "adapter_config.json": config } = adapter;
    vi.stubGlobal("PAGE_ADAPTER", {
      config: { ...measure(config), text: config.toString() },
      weights: measure(adapter[ADAPTER]),
    });
    const send = fetch;
    vi.stubGlobal(
      "fetch",
      vi.fn(async (url, init) =>
        url.endsWith(`/adapter/${ADAPTER}`) ? new Response(served) : send(url, init),
      ),
    );
  }

  async function setUpHub() {
    const site = await setUp();
    site.host.publish(PAGE_BASE.id, PAGE_BASE.pin, await tinyOriginals());
    site.host.publish(PAGE_BASE.id, NEW, {});
    return site;
  }

  test("A7: its size and memory are known with no request", async () => {
    const { open } = await setUp();
    const detect = () => open({ model: PAGE_MODEL }).provider.availability();
    expect((await detect()).bytes).toBeGreaterThan(700e6);
    navigator.deviceMemory = 0.5;
    expect((await detect()).reason).toMatch(/too large for this device: it needs about [\d,]+ MB of memory/);
    expect(fetch).not.toHaveBeenCalled();
  });

  test("an adapter for its base, on this origin, has a known size too", async () => {
    const adapter = tinyAdapter({ base_model_name_or_path: PAGE_BASE.id });
    const { host, open } = await setUp(adapter);
    const { bytes } = await open({ model: PAGE_MODEL }).provider.availability();
    expect((await open().provider.availability()).bytes).toBe(bytes + sizeOf(adapter));
    expect(fetch.mock.calls.filter(([url]) => !url.startsWith(host.origin))).toEqual([]);
  });

  test("a site that serves another adapter than the package's is told so before the base is fetched", async () => {
    const { host, open } = await setUpHub();
    ship(tinyAdapter(), Buffer.from(tinyAdapter()[ADAPTER]).reverse());
    await expect(open({ model: PAGE_MODEL }).provider.prepare(vi.fn())).rejects.toThrow("SHA-256");
    expect(host.weightRequests()).toEqual([]);
  });

  test("a stored one outlasts a release with another adapter, until it is removed", async () => {
    const { openReady } = await setUpHub();
    ship(tinyAdapter());
    await openReady({ model: PAGE_MODEL });
    const first = await loadedWeights();

    ship(tinyAdapter({ r: 4 }));
    const { provider } = await openReady({ model: PAGE_MODEL });
    expect(fetch).not.toHaveBeenCalled();
    expect(await loadedWeights()).toBe(first);
    await provider.removeModel(PAGE_MODEL);
    await provider.prepare(vi.fn());
    expect(await loadedWeights()).not.toBe(first);
  });
});
