import { expect, test, vi } from "vitest";
import { engineModule, gpu, setUp } from "./harness.js";
import { modelFiles, noise } from "../../support/model-server.js";
import { blamingFiles } from "../../../src/models/files";
import { ModelError } from "../../../src/models/files";
import { afterFault } from "../../../src/providers/transformers/fault-policy";
import { HEALTHY } from "../../../src/providers/transformers/health";
import { WorkerError } from "../../../src/worker/protocol";

const { loadEngine } = engineModule;

const CACHED = { state: "needs-download", cached: true };
const OFFERED = { sentence: { code: "offer.again" } };
const NO_MEMORY = [
  new RangeError("Array buffer allocation failed"),
  new Error("Can't create a session. ERROR_CODE: 6, ERROR_MESSAGE: std::bad_alloc"),
  "out of memory",
];

/** A later visit to a site whose model is stored, on which `count` loads fail with `error`. */
async function failing(error, count) {
  const site = await setUp();
  await site.openReady();
  loadEngine.mockRejectedValue(error);
  const tab = site.open();
  for (let tries = 0; tries < count; tries++) await expect(tab.ask()).rejects.toThrow();
  return { ...site, ...tab, mend: () => loadEngine.mockResolvedValue(site.engine) };
}

test.each(NO_MEMORY)("two loads that fail with %s cost no download", async (error) => {
  const { provider, ask, mend } = await failing(error, 2);
  expect(await provider.availability()).toEqual(CACHED);
  mend();
  expect((await ask()).text).toBe("Hi");
});

test.each(NO_MEMORY)("a tokenizer is not blamed for %s", async (error) => {
  await expect(blamingFiles("tokenizer", () => Promise.reject(error))).rejects.toBe(error);
});

test("a crash in a reply and then one failed load cost no download", async () => {
  const { openReady, engine } = await setUp();
  const { provider, ask } = await openReady();
  engine.generate.mockRejectedValueOnce(new Error("Lost."));
  await expect(ask()).rejects.toThrow("Lost.");
  loadEngine.mockRejectedValueOnce(new Error("Busy."));
  await expect(ask()).rejects.toThrow("Busy.");
  expect(await provider.availability()).toEqual(CACHED);
});

test("two silent loads cost no download", () => {
  const silence = new WorkerError("load", { code: "model.unresponsive" });
  expect(afterFault(afterFault(HEALTHY, silence), silence).refetch).toBeUndefined();
});

test("a suspect model that loads after all is not fetched again", async () => {
  const { provider, host, mend } = await failing(new Error("Busy."), 2);
  expect(await provider.availability()).toMatchObject(OFFERED);
  mend();
  await provider.prepare(vi.fn());
  expect(await provider.availability()).toEqual({ state: "available" });
  expect(host.graphRequests().length).toBe(1);
});

test("a suspect model stays while its server has no other copy", async () => {
  const { provider, host, open } = await failing(new Error("Busy."), 2);
  host.files = {};
  await expect(provider.prepare(vi.fn())).rejects.toThrow();
  expect(await open().provider.availability()).toEqual(CACHED);
});

test("files of an earlier visit that cannot be read go only with consent", async () => {
  const { provider, host, open, mend } = await failing(new ModelError("its graph cannot be read."), 1);
  expect(await provider.availability()).toMatchObject(OFFERED);
  expect(await open().provider.availability()).toEqual(CACHED);
  mend().mockRejectedValueOnce(new ModelError("its graph cannot be read."));
  await provider.prepare(vi.fn());
  expect(await provider.availability()).toEqual({ state: "available" });
  expect(host.graphRequests().length).toBe(2);
});

test("a GPU that is short of memory keeps half precision once, and then gives way to WASM", async () => {
  const { open, openReady, engine } = await setUp(modelFiles(4096, { "onnx/model_q4f16.onnx": noise(2048) }));
  navigator.gpu = gpu();
  await openReady();
  loadEngine.mockClear().mockImplementation(async ({ device }) => {
    if (device === "webgpu") throw new RangeError("Out of memory");
    return engine;
  });
  const { provider, ask } = open();
  await expect(ask()).rejects.toThrow("Out of memory");
  expect(await provider.availability()).toEqual(CACHED);
  await expect(ask()).rejects.toThrow("another download");
  await provider.prepare(vi.fn());
  expect(loadEngine.mock.calls.map(([{ device }]) => device)).toEqual(["webgpu", "webgpu", "wasm"]);
});
