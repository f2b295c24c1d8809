import { mkdir, readdir, readFile, symlink, utimes, writeFile } from "node:fs/promises";
import { dirname, join } from "node:path";
import { describe, expect, onTestFinished, test, vi } from "vitest";
import { runCommand } from "../../../src/cli/run";
import { createNodeProvider, originalsFolder } from "../../../src/providers/node";
import { findModel, prepareModel } from "../../../src/providers/node/runnable-folder";
import { modelFiles, noise, readFolder } from "../../support/model-server";
import { writeFiles } from "../../support/tiny-model";
import { tinyAdapter, tinyOriginals } from "../../support/tiny-originals";
import { serveHub } from "./hub";
import { scratch } from "../../cli/support";

const WEIGHTS = "model.safetensors";
const COMMIT = "a".repeat(40);

async function folderOf(files, folder) {
  folder ??= await scratch();
  await writeFiles(
    folder,
    Object.entries(files).map(([path, bytes]) => [path, new Blob([bytes])]),
  );
  return folder;
}

const adapter = (changes) =>
  tinyAdapter({ base_model_name_or_path: "acme/tiny", revision: COMMIT, ...changes });
const weightsIn = async (folder) =>
  (await readdir(folder, { recursive: true })).filter((path) => path.includes(".safetensors"));

async function convert(...args) {
  let told = "";
  const tell = (text) => (told += `${text}\n`);
  return { status: await runCommand(["convert", ...args], { print: tell, tell }), told };
}

describe("safetensors on the hub", () => {
  test("are converted by prepare, leave no originals, and then run with no network", async () => {
    const hub = await serveHub(await tinyOriginals({ sharded: true }));
    const options = { model: "acme/tiny", cacheDir: await scratch(), threads: 1 };
    await expect(createNodeProvider(options).load(() => {})).rejects.toThrow("call prepare()");
    expect(hub.requests).toEqual([]);

    const [first, later] = [createNodeProvider(options), createNodeProvider(options)];
    for (const provider of [first, later]) onTestFinished(provider.dispose);
    await first.prepare(() => {});
    expect(await weightsIn(options.cacheDir)).toEqual([]);

    const asked = hub.requests.length;
    await later.load(() => {});
    expect(await later.availability()).toEqual({ state: "available" });
    expect(hub.requests).toHaveLength(asked);
  });

  test("come from the mirror in HF_ENDPOINT, with the token in HF_TOKEN", async () => {
    const hub = await serveHub(await tinyOriginals());
    vi.stubEnv("HF_ENDPOINT", `${hub.hub}/`).stubEnv("HF_TOKEN", "made-up");
    onTestFinished(() => vi.unstubAllEnvs());
    await prepareModel("acme/tiny", { cacheDir: await scratch() });
    const asked = hub.requests.map(([url, { headers }]) => `${new URL(url).origin} ${headers.Authorization}`);
    expect([...new Set(asked)]).toEqual([`${hub.hub} Bearer made-up`]);
  });

  test("resume where a cancelled download stopped", async () => {
    const hub = await serveHub(await tinyOriginals());
    const cacheDir = await scratch();
    const stop = new AbortController();
    hub.fault = ({ path }) => path === WEIGHTS && { stallAt: 300_000 };
    const onProgress = (share) => share > 0.4 && stop.abort();
    await expect(
      prepareModel("acme/tiny", { cacheDir, signal: stop.signal, onProgress }),
    ).rejects.toMatchObject({ name: "AbortError" });
    expect(await findModel("acme/tiny", { cacheDir })).toBeUndefined();

    hub.fault = () => undefined;
    expect(await prepareModel("acme/tiny", { cacheDir })).toBe(await findModel("acme/tiny", { cacheDir }));
    expect(hub.log.findLast(({ path }) => path === WEIGHTS).range).toMatch(/^bytes=[1-9]\d{5}-$/);
  });

  test("survive a cut connection and a server that ignores ranges", async () => {
    const files = await tinyOriginals();
    const hub = await serveHub(files);
    const faults = [{ dropAt: 1000 }, { ignoreRange: true }];
    hub.fault = ({ path }) => path === WEIGHTS && faults.shift();
    const folder = await originalsFolder("acme/tiny", { cacheDir: await scratch() });
    expect((await readFile(join(folder, WEIGHTS))).equals(files[WEIGHTS])).toBe(true);
  });

  test("are not kept when their hash is wrong", async () => {
    const files = await tinyOriginals();
    const hub = await serveHub(files);
    const cacheDir = await scratch();
    hub.fault = ({ path }) => path === WEIGHTS && { body: Buffer.alloc(files[WEIGHTS].length) };
    await expect(prepareModel("acme/tiny", { cacheDir })).rejects.toThrow("SHA-256");
    expect(await weightsIn(cacheDir)).toEqual([]);
  });

  test("are not fetched for a model that cannot run", async () => {
    const hub = await serveHub(await tinyOriginals({ model_type: "mamba" }));
    for (const model of ["acme/tiny", await folderOf(adapter())])
      await expect(prepareModel(model, { cacheDir: await scratch() })).rejects.toThrow("cannot run");
    expect(hub.weightRequests()).toEqual([]);
  });

  test.each([
    ["no chat template", { "tokenizer_config.json": Buffer.from("{}") }, {}],
    ["use_dora", {}, { use_dora: true }],
    ["use_rslora", {}, { use_rslora: true }],
  ])("are not fetched when the reason is %s", async (reason, files, changes) => {
    const hub = await serveHub({ ...(await tinyOriginals()), ...files, ...adapter(changes) });
    for (const model of ["acme/tiny", await folderOf(adapter(changes))])
      await expect(prepareModel(model, { cacheDir: await scratch() })).rejects.toThrow(reason);
    expect(hub.weightRequests()).toEqual([]);
  });

  test("are fetched once by two programs, after the lock of a killed one has gone stale", async () => {
    const hub = await serveHub(await tinyOriginals());
    const cacheDir = await scratch();
    const lock = join(cacheDir, "local-agent/models/acme--tiny.lock");
    await mkdir(lock, { recursive: true });
    await utimes(lock, 1, 1);
    const first = prepareModel("acme/tiny", { cacheDir });
    await expect.poll(() => hub.requests.length, { interval: 1 }).toBeGreaterThan(0);
    expect(await prepareModel("acme/tiny", { cacheDir })).toBe(await first);
    expect(hub.weightRequests()).toEqual([WEIGHTS]);
  });
});

test("an adapter is merged again when it changes, from originals that were kept, and old versions go", async () => {
  const hub = await serveHub(await tinyOriginals());
  const [model, cacheDir] = [await folderOf(adapter()), await scratch()];
  const originals = await originalsFolder(model, { cacheDir });
  const asked = hub.requests.length;

  const versions = [];
  for (const r of [2, 4, 8]) {
    await folderOf(adapter({ r }), model);
    expect(await findModel(model, { cacheDir })).toBeUndefined();
    versions.push(await prepareModel(model, { cacheDir }));
  }
  expect(await readdir(dirname(versions[0]))).toHaveLength(2);
  expect(await findModel(model, { cacheDir })).toBe(versions[2]);
  expect(await weightsIn(originals)).toEqual([WEIGHTS]);
  expect(hub.requests).toHaveLength(asked);
});

test("an export in Hugging Face's own cache runs from there", async () => {
  const cacheDir = await scratch();
  const snapshot = await folderOf(modelFiles(), join(cacheDir, "models--acme--tiny/snapshots", COMMIT));
  expect(await findModel("acme/tiny", { cacheDir })).toBe(snapshot);
});

describe("local-agent convert", () => {
  test("writes a folder that needs no further conversion", async () => {
    const target = join(await scratch(), "hosted");
    const { status, told } = await convert(await folderOf(await tinyOriginals()), target);
    expect({ status, told }).toEqual({ status: 0, told: expect.stringContaining("100%") });
    expect(await findModel(target)).toBe(target);
  });

  test("copies an export's graphs for both devices, and nothing else", async () => {
    const wanted = modelFiles(4096, { "onnx/model_q4f16.onnx": noise(64) });
    const target = await scratch();
    await convert(await folderOf({ ...wanted, "onnx/model.onnx": noise(64), "README.md": "" }), target);
    expect(await readFolder(target)).toEqual(wanted);
  });

  test("leaves nothing of the earlier result that it writes over", async () => {
    const extras = { "onnx/model_q4f16.onnx": noise(64), "chat_template.jinja": "old" };
    const [target, wanted] = [await scratch(), modelFiles()];
    for (const files of [modelFiles(4096, extras), wanted]) await convert(await folderOf(files), target);
    expect(await readFolder(target)).toEqual(wanted);
  });

  test("spares a full export, shards beside a graph, and its own source under another name", async () => {
    const [model, link] = [await folderOf(modelFiles()), join(await scratch(), "link")];
    await symlink(model, link);
    const full = await folderOf(modelFiles(4096, { "onnx/model.onnx": noise(64) }));
    const shards = await folderOf({ ...modelFiles(), ...(await tinyOriginals({ sharded: true })) });
    for (const target of [link, full, shards])
      expect((await convert(model, target)).told).toContain("another folder");
  });

  test("replaces nobody's config, and explains itself", async () => {
    const [model, project] = [await folderOf(await tinyOriginals()), await scratch()];
    await writeFile(join(project, "config.json"), "mine");
    for (const target of [model, project])
      expect(await convert(model, target)).toEqual({
        status: 2,
        told: expect.stringContaining("another folder"),
      });
    expect(await convert(model)).toEqual({ status: 2, told: expect.stringContaining("Usage") });
  });
});
