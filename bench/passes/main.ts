import { parseArgs } from "node:util";
import { ensureModel } from "../../scripts/models/ensure";
import { PAGE_MODEL } from "../../src/models/catalogue";
import { originalsFolder } from "../../src/providers/node/write-model";
import { peerFolder } from "../peer";
import { withSite } from "../site";

/** Times single passes on our graph, against the peer's or the stock one. */
const { values: options } = parseArgs({
  options: {
    model: { type: "string" },
    device: { type: "string", default: "wasm" },
    dtype: { type: "string", default: "q4" },
    context: { type: "string", default: "1024" },
    scored: { type: "string", default: "512" },
    threads: { type: "string", default: "1" },
    against: { type: "string" },
  },
});
const { against = options.model ? "stock" : "peer" } = options;
if (!["peer", "stock", "nothing"].includes(against)) throw new Error("--against is peer, stock or nothing.");
const order = {
  backend: options.device,
  dtype: options.dtype,
  context: Number(options.context),
  scored: against === "stock" ? Number(options.scored) : 0,
  threads: Number(options.threads),
};

const result = await withSite(
  {
    scripts: { page: "bench/passes/page.ts", worker: "bench/passes/worker.ts" },
    bundling: { conditions: ["onnxruntime-web-use-extern-wasm"] },
    folders: {
      model: await ensureModel(options.model),
      runtime: "node_modules/onnxruntime-web/dist",
      ...(against === "peer" && {
        peer: await peerFolder(await originalsFolder(PAGE_MODEL, { cacheDir: ".cache/models" })),
      }),
    },
    args: ["--enable-unsafe-webgpu"],
    isolated: order.threads > 1,
  },
  async (browser, origin) => {
    const page = await browser.newPage();
    await page.goto(origin);
    const call = `compare(${JSON.stringify(order)}, "${against}")`;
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
