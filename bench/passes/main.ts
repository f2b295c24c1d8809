import { parseArgs } from "node:util";
import { ensureModel } from "../../scripts/models/ensure";
import { withSite } from "../site";

/** Times single passes on the rewritten graph and on the stock one, and measures how far their outputs differ. */
const { values: options } = parseArgs({
  options: {
    model: { type: "string" },
    device: { type: "string", default: "wasm" },
    dtype: { type: "string", default: "q4" },
    context: { type: "string", default: "1024" },
    scored: { type: "string", default: "512" },
    threads: { type: "string", default: "1" },
    "tuned-only": { type: "boolean", default: false },
  },
});
const order = {
  backend: options.device,
  dtype: options.dtype,
  context: Number(options.context),
  scored: Number(options.scored),
  threads: Number(options.threads),
};

const result = await withSite(
  {
    scripts: { page: "bench/passes/page.ts", worker: "bench/passes/worker.ts" },
    bundling: { conditions: ["onnxruntime-web-use-extern-wasm"] },
    folders: { model: await ensureModel(options.model), runtime: "node_modules/onnxruntime-web/dist" },
    args: ["--enable-unsafe-webgpu"],
    isolated: order.threads > 1,
  },
  async (browser, origin) => {
    const page = await browser.newPage();
    await page.goto(origin);
    const call = `compare(${JSON.stringify(order)}, ${String(!options["tuned-only"])})`;
    return page.evaluate(`import("/scripts/page.js").then(({ compare }) => ${call})`);
  },
);
console.log(
  JSON.stringify(
    result,
    (_, value: unknown) => (typeof value === "number" ? Number(value.toPrecision(4)) : value),
    2,
  ),
);
