import { mkdtemp, rm } from "node:fs/promises";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { expect, it, onTestFinished } from "vitest";
import { withSite } from "../../bench/site";
import { checkpoint, CONFIGS, converted } from "../models/support";
import { tinyGraph, tinyModelFiles, writeFiles, writeTinyModel } from "../support/tiny-model";

const decode = (page, order) =>
  page.evaluate(async (order) => {
    const worker = new Worker("/scripts/worker.js", { type: "module" });
    worker.postMessage(order);
    return (await new Promise((resolve) => (worker.onmessage = resolve))).data;
  }, order);

const writeTied = async (folder) =>
  writeFiles(folder, await tinyModelFiles(await tinyGraph({ floatHead: true })));
const writeConverted = async (folder) => writeFiles(folder, await converted(checkpoint(CONFIGS.qwen3)));

it.each([
  ["an export", writeTinyModel],
  ["an export with a tied float output layer", writeTied],
  ["a converted model", writeConverted],
])(
  "%s picks the same tokens on WebGPU as on WASM, and frees every buffer that it replaces",
  async (_, write) => {
    const model = await mkdtemp(join(tmpdir(), "local-agent-webgpu-"));
    onTestFinished(() => rm(model, { recursive: true }));
    await write(model);
    const site = {
      scripts: { worker: "test/support/decode-worker.js" },
      bundling: { conditions: ["onnxruntime-web-use-extern-wasm"] },
      folders: { model, runtime: "node_modules/onnxruntime-web/dist" },
      args: ["--enable-unsafe-webgpu"],
    };
    await withSite(site, async (browser, origin) => {
      const page = await browser.newPage();
      await page.goto(origin);
      const on = (backend, rewrite, rounds) =>
        decode(page, { setup: { backend, rewrite, dtype: "q4" }, steps: 100, rounds });
      const [stock] = (await on("wasm", false, 1)).results;
      const { abilities, results } = await on("webgpu", true, 3);

      expect(abilities.rollsBack).toBe(true);
      for (const { tokens } of results) expect(tokens).toEqual(stock.tokens);
      expect(results[1].buffers).toBeGreaterThan(0);
      expect(results[2].buffers).toBe(results[1].buffers);
    });
  },
);
