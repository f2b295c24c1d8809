import { build } from "esbuild";
import { execFile } from "node:child_process";
import { readdir, readFile, stat } from "node:fs/promises";
import { join } from "node:path";
import { promisify } from "node:util";
import { afterAll, beforeAll, expect, test } from "vitest";
import { PAGE_BASE } from "../src/models/catalogue";
import { installPackage } from "./support/site.js";

let site;
const read = (path) => readFile(join(site.installed, path), "utf8");

beforeAll(async () => {
  site = await installPackage();
});

afterAll(() => site?.remove());

test("A4: a server can import it and make an adapter, and its process still ends", async () => {
  const script = `import { createLocalAdapter } from "@webmcp-agents/local-agent";
    const adapter = createLocalAdapter();
    console.log(adapter.status().state);
    const request = { messages: [], tools: [], signal: new AbortController().signal, callTool() {} };
    for await (const part of adapter.run(request)) console.log(part.type);`;
  const { stdout } = await promisify(execFile)(process.execPath, ["--input-type=module", "-e", script], {
    cwd: site.folder,
    timeout: 20_000,
  });
  expect(stdout).toBe("loading\nerror\n");
});

test("a site's install runs no script and brings no native runtime", async () => {
  const { dependencies, peerDependencies, peerDependenciesMeta, scripts } = JSON.parse(
    await read("package.json"),
  );
  expect(Object.keys(scripts).filter((name) => /^(pre|post)?install$/.test(name))).toEqual([]);
  expect(Object.keys(dependencies).filter((name) => /huggingface|onnxruntime|sharp/.test(name))).toEqual([]);
  expect(Object.keys(peerDependencies).filter((name) => !peerDependenciesMeta[name]?.optional)).toEqual([
    "rxjs",
  ]);
});

test("the adapter is shipped, takes 16 MB at most, and was trained on the pinned base", async () => {
  const config = JSON.parse(await read("dist/adapter/adapter_config.json"));
  expect(config).toMatchObject({ base_model_name_or_path: PAGE_BASE.id, revision: PAGE_BASE.pin });
  const { size } = await stat(join(site.installed, "dist/adapter/adapter_model.safetensors"));
  expect(size).toBeLessThanOrEqual(16e6);
  expect(await read("NOTICE")).toContain(PAGE_BASE.id);
});

const INSPECT = { bundle: true, format: "esm", write: false, metafile: true, logLevel: "silent" };

const packagesIn = (text) =>
  [...text.matchAll(/.*node_modules\/((@[^/]+\/)?[^/]+)/g)].map(([, name]) => name);

test("the worker imports nothing", async () => {
  const entryPoints = [join(site.installed, "dist/worker.js")];
  const { metafile } = await build({ entryPoints, ...INSPECT, packages: "external" });
  expect(Object.values(metafile.outputs)[0].imports).toEqual([]);
});

test("NOTICE names every package that is bundled into a file of dist", async () => {
  const { metafile } = await build({
    entryPoints: ["src/worker/index.ts", "src/element/script.ts"],
    outdir: "unwritten",
    ...INSPECT,
    external: ["url", "module"],
  });
  // Only those two are minified. Elsewhere a comment names the file that each piece came from.
  const scripts = (await readdir(join(site.installed, "dist"))).filter((name) => name.endsWith(".js"));
  const code = await Promise.all(scripts.map((name) => read(`dist/${name}`)));
  const origins = [...Object.keys(metafile.inputs), ...code.join("\n").match(/^\/\/ \S*node_modules\/.*/gm)];
  const packages = [...new Set(packagesIn(origins.join("\n")))];
  const notice = await read("NOTICE");
  expect(packages).toEqual(expect.arrayContaining(["pbf", "lit-html", "@huggingface/hub"]));
  expect(packages.filter((name) => !notice.includes(name))).toEqual([]);
});

test.each(["package-lock.json", "bench/peer/package-lock.json"])(
  "%s is tied to no registry",
  async (path) => {
    expect(await readFile(path, "utf8")).not.toContain('"resolved"');
  },
);
