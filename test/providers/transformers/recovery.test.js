import { describe, expect, test, vi } from "vitest";
import { engineModule, gpu, setUp } from "./harness.js";
import { GRAPH } from "../../support/model-server.js";
import { tinyModel } from "../../support/site.js";
import { tinyGraph } from "../../support/tiny-model.js";
import { Grammars } from "../../../src/engine/grammar/grammars";
import { openEngine } from "../../../src/engine/open-engine";
import { writeGraph } from "../../../src/onnx/write";
import { readManifests } from "../../../src/storage/database";

const { loadEngine } = engineModule;

const CACHED = { state: "needs-download", cached: true };
const ERROR_BODY = Buffer.from('{"error":"Try again later"}');
const half = (bytes) => bytes.subarray(0, bytes.length >> 1);
const wholeModels = async () =>
  (await readManifests()).filter(({ source, whole }) => whole && source !== "runtime");

/** The tiny model, with its first large tensor in a file of its own. */
async function modelWithData() {
  const [files, graph] = await Promise.all([tinyModel(), tinyGraph()]);
  const [name, tensor] = [...graph.tensors].find(([, { data }]) => data?.length > 1024);
  const external = { location: "model_q4.onnx_data", offset: 0, length: tensor.data.length };
  graph.tensors.set(name, { ...tensor, external });
  const config = {
    ...JSON.parse(files["config.json"]),
    "transformers.js_config": { use_external_data_format: 1 },
  };
  return {
    ...files,
    "config.json": Buffer.from(JSON.stringify(config)),
    "chat_template.jinja": Buffer.from(JSON.parse(files["tokenizer_config.json"]).chat_template),
    [GRAPH]: Buffer.from((await writeGraph(graph, Infinity)).graph),
    [`${GRAPH}_data`]: Buffer.from(tensor.data),
  };
}

describe("a file that the site served wrongly", () => {
  test.each([
    [GRAPH, "cut", half],
    [GRAPH, "an error", () => ERROR_BODY],
    [`${GRAPH}_data`, "cut", half],
    [`${GRAPH}_data`, "an error", () => ERROR_BODY],
    ["tokenizer.json", "cut", half],
    ["tokenizer.json", "an error", () => ERROR_BODY],
    ["chat_template.jinja", "cut", half],
    ["chat_template.jinja", "an error", () => ERROR_BODY],
    ["config.json", "an error", () => ERROR_BODY],
  ])("%s, %s, is not kept, costs no device, and is fetched again with consent", async (path, _, spoil) => {
    const good = await modelWithData();
    const { host, open } = await setUp({ ...good, [path]: spoil(good[path]) });
    // With no size or validator to go by, the mended file is listed just as the spoilt one was.
    host.fault = () => ({ ignoreRange: true, chunked: true, headers: { ETag: undefined } });
    navigator.gpu = gpu({ f16: false });
    // The grammar library would take the stand-in for a document as a real one.
    vi.spyOn(Grammars, "create").mockResolvedValue({ dispose() {} });
    loadEngine.mockImplementation((options) => openEngine({ ...options, backend: "native", threads: 1 }));
    const { provider, fallbacks } = open();
    await expect(provider.prepare(vi.fn())).rejects.toThrow("This model cannot run");
    expect(await wholeModels()).toEqual([]);
    expect(fallbacks()).toEqual([]);
    expect((await provider.availability()).note).toMatch(/cannot run.*downloaded again/s);

    host.files = good;
    await provider.prepare(vi.fn());
    expect(await provider.availability()).toEqual({ state: "available" });
  });
});

test("a stored model that fails to load twice is offered again, and kept until the visitor agrees", async () => {
  const { host, open, openReady, engine } = await setUp();
  await openReady();
  loadEngine.mockRejectedValue(new Error("Not a number."));
  const { provider, ask } = open();
  await expect(ask()).rejects.toThrow("Not a number.");
  expect(await provider.availability()).toEqual(CACHED);
  await expect(ask()).rejects.toThrow("Not a number.");
  expect(await provider.availability()).toMatchObject({ bytes: 4131, sentence: { code: "offer.again" } });
  expect(await open().provider.availability()).toEqual(CACHED);
  expect(host.graphRequests().length).toBe(1);

  loadEngine.mockResolvedValue(engine).mockRejectedValueOnce(new Error("Not a number."));
  await provider.prepare(vi.fn());
  expect((await ask()).text).toBe("Hi");
  expect(host.graphRequests().length).toBe(2);
});

describe("a load that is under way", () => {
  async function startLoading() {
    const site = await setUp();
    await site.openReady();
    loadEngine.mockClear().mockImplementationOnce(() => new Promise(() => undefined));
    site
      .open()
      .ask()
      .catch(() => undefined);
    await vi.waitUntil(() => loadEngine.mock.calls.length > 0);
    const isInterrupted = async () => (await site.open().provider.availability()).interrupted === true;
    // The browser frees a dead tab's locks.
    const die = () => (navigator.locks.query = async () => ({ held: [] }));
    return { ...site, isInterrupted, die };
  }

  test("counts as interrupted once its page has died, until a load succeeds", async () => {
    const { open, isInterrupted, die } = await startLoading();
    expect(await isInterrupted()).toBe(false);
    die();
    expect(await isInterrupted()).toBe(true);
    await open().ask();
    expect(await isInterrupted()).toBe(false);
  });

  test("leaves no mark once the model is removed", async () => {
    const { open } = await startLoading();
    expect(localStorage.stored.size).toBe(1);
    await open().provider.removeModel("/model/");
    expect(localStorage.stored.size).toBe(0);
  });
});
