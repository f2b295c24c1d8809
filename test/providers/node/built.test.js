import { execFile } from "node:child_process";
import { cp, mkdir, mkdtemp, rm, symlink, writeFile } from "node:fs/promises";
import { join, resolve } from "node:path";
import { pathToFileURL } from "node:url";
import { promisify } from "node:util";
import { afterAll, beforeAll, expect, onTestFinished, test } from "vitest";
import { readFolder } from "../../support/model-server";
import { writeTinyModel } from "../../support/tiny-model";
import { serveHub } from "./hub";
import { scratch } from "../../cli/support";

let root, model, createNodeProvider;

beforeAll(async () => {
  // Inside node_modules, so that Node itself loads the bundle and finds the peers.
  await mkdir("node_modules/.cache", { recursive: true });
  root = await mkdtemp(resolve("node_modules/.cache/node-entry-"));
  model = join(root, "model");
  await writeTinyModel(model);
  await cp("dist", join(root, "dist"), { recursive: true, filter: (path) => !path.endsWith("runtime") });
  await writeFile(join(root, "dist/package.json"), '{ "type": "module" }');
  ({ createNodeProvider } = await import(pathToFileURL(join(root, "dist/node.js"))));
}, 60_000);

afterAll(() => rm(root, { recursive: true }));

function open(options) {
  const provider = createNodeProvider(options);
  onTestFinished(provider.dispose);
  return provider;
}

const ask = (provider, more) =>
  provider.generate({
    ...{ system: "Be brief.", tools: [], messages: [{ role: "user", content: "Hello" }] },
    signal: new AbortController().signal,
    ...more,
  });

const command = (dist, ...args) =>
  promisify(execFile)(
    process.execPath,
    [join(dist, "cli.js"), "eval", "examples/eval/cases.jsonl", ...args],
    {
      env: { ...process.env, NODE_PATH: "" },
    },
  );

test("A15: headway through a prompt is reported before any text, and only for what is not cached", async () => {
  const provider = open({ model });
  const events = [];
  const [onRead, onToken] = [() => events.push("read"), () => events.push("text")];
  const opening = { system: "Be brief. ".repeat(20), tools: [] };
  await provider.warm(opening, new AbortController().signal, onRead);
  expect(events.splice(0)).toContain("read");
  const long = { ...opening, messages: [{ role: "user", content: "la ".repeat(100) }], onRead, onToken };
  await ask(provider, long);
  expect(events.splice(0).join(" ")).toMatch(/^(read )+text( text)*$/);
  await ask(provider, long);
  expect(events).not.toContain("read");
});

test("a chat that was read ahead is not read again", async () => {
  const provider = open({ model });
  const messages = [
    { role: "user", content: "la ".repeat(100) },
    { role: "assistant", content: "lo" },
  ];
  const opening = { system: "Be brief.", tools: [], today: "Friday 2027-03-05", messages };
  await provider.warm(opening, new AbortController().signal);
  const { usage } = await ask(provider, {
    ...opening,
    messages: [...messages, { role: "user", content: "li" }],
  });
  expect(usage.cachedInputTokens).toBeGreaterThan(100);
  expect(usage.inputTokens - usage.cachedInputTokens).toBeLessThan(30);
});

test("a folder runs, and a cancelled reply does not disturb the next", async () => {
  const provider = open({ model });
  expect(await provider.availability()).toEqual({ state: "needs-download", cached: true });
  const first = await ask(provider);
  expect(await provider.availability()).toEqual({ state: "available" });

  const stop = new AbortController();
  const cancelled = ask(provider, { signal: stop.signal, onToken: () => stop.abort() });
  await expect(cancelled).rejects.toMatchObject({ name: "AbortError" });
  const again = await ask(provider);
  expect(again.text).toBe(first.text);
  expect(again.usage.cachedInputTokens).toBeGreaterThan(0);
});

test("a folder that is missing or incomplete says so", async () => {
  const reasonFor = async (model) => (await open({ model }).availability()).reason;
  expect(await reasonFor(join(root, "nowhere"))).toContain("There is no folder");
  expect(await reasonFor(await scratch())).toContain("onnx/model_q4.onnx");
});

test("a hub model is downloaded by prepare alone, and only once", async () => {
  const hub = await serveHub(await readFolder(model));
  const options = { model: "acme/tiny", cacheDir: await scratch() };
  const provider = open(options);
  expect(await provider.availability()).toEqual({ state: "needs-download", cached: false });
  await expect(ask(provider)).rejects.toThrow("call prepare() first");
  expect(hub.requests).toEqual([]);

  const progress = [];
  await provider.prepare((share) => progress.push(share));
  expect(progress).toEqual(progress.toSorted((a, b) => a - b));
  expect(progress.at(0)).toBeLessThan(0.5);
  expect(progress.at(-1)).toBe(1);

  const asked = hub.requests.length;
  const later = open(options);
  await later.prepare(() => {});
  expect(await later.availability()).toEqual({ state: "available" });
  expect(hub.requests).toHaveLength(asked);
});

test("a download that is cancelled or refused leaves no half model", async () => {
  const hub = await serveHub(await readFolder(model));
  const provider = open({ model: "acme/tiny", cacheDir: await scratch() });
  const stop = new AbortController();
  const cancelled = provider.prepare((share) => share > 0.3 && stop.abort(), stop.signal);
  hub.onGraph({ stallAt: 200_000 });
  await expect(cancelled).rejects.toMatchObject({ name: "AbortError" });

  hub.onGraph({ status: 403 });
  await expect(provider.prepare(() => {})).rejects.toThrow();
  expect(await provider.availability()).toMatchObject({ cached: false });

  hub.onGraph({});
  await provider.prepare(() => {});
  expect(await provider.availability()).toEqual({ state: "available" });
});

test("the command runs a real engine, with only JSON on standard output", async () => {
  const { stdout } = await command(
    join(root, "dist"),
    "--model",
    model,
    "--limit",
    "1",
    "--json",
    "--max-input-tokens",
    "3500",
  );
  const [result] = JSON.parse(stdout).results;
  expect(result.id).toBe("search");
  expect(result.error).toBeUndefined();
});

test("without the optional peer, the command says what to install", async () => {
  const site = await scratch();
  await cp(join(root, "dist"), site, { recursive: true });
  await mkdir(join(site, "node_modules/@cfworker"), { recursive: true });
  for (const name of ["rxjs", "idb", "minisearch", "@cfworker/json-schema"]) {
    await symlink(resolve("node_modules", name), join(site, "node_modules", name), "junction");
  }
  await expect(command(site, "--model", model)).rejects.toMatchObject({
    code: 2,
    stderr: expect.stringContaining("npm install @huggingface/transformers"),
  });
});
