import { build } from "esbuild";
import { execFile } from "node:child_process";
import { readFile } from "node:fs/promises";
import { join } from "node:path";
import { promisify } from "node:util";
import { gzipSync } from "node:zlib";
import { publint } from "publint";
import { afterAll, beforeAll, expect, test } from "vitest";
import { installPackage } from "./support/site.js";

let site;
const read = (path) => readFile(join(site.installed, path), "utf8");

beforeAll(async () => {
  site = await installPackage({ types: true });
}, 180_000);

afterAll(() => site?.remove());

test("publint finds nothing wrong", async () => {
  const { messages } = await publint({ pkgDir: site.installed, level: "warning", pack: false });
  expect(messages).toEqual([]);
});

test("the main entry, with its dependencies but without rxjs, is at most 20 kB gzipped", async () => {
  const entryPoints = [join(site.installed, "dist/index.js")];
  const options = { bundle: true, minify: true, format: "esm", external: ["rxjs"], write: false };
  const { outputFiles } = await build({ entryPoints, ...options });
  expect(gzipSync(outputFiles[0].contents, { level: 9 }).length).toBeLessThanOrEqual(20_000);
});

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
  expect(Object.keys(scripts).filter((name) => /install$/.test(name))).toEqual([]);
  expect(Object.keys(dependencies).filter((name) => /huggingface|onnxruntime|sharp/.test(name))).toEqual([]);
  expect(Object.keys(peerDependencies).filter((name) => !peerDependenciesMeta[name]?.optional)).toEqual([
    "rxjs",
  ]);
});

test("the worker imports nothing, and NOTICE names every package inside it", async () => {
  const entryPoints = [join(site.installed, "dist/worker.js")];
  const inspect = { bundle: true, format: "esm", write: false, metafile: true };
  const built = await build({ entryPoints, ...inspect, packages: "external" });
  expect(Object.values(built.metafile.outputs)[0].imports).toEqual([]);

  const { metafile } = await build({
    entryPoints: ["src/worker/index.ts"],
    ...inspect,
    external: ["url", "module"],
    logLevel: "silent",
  });
  const packages = Object.keys(metafile.inputs).flatMap(
    (path) => /.*node_modules\/((@[^/]+\/)?[^/]+)/.exec(path)?.[1] ?? [],
  );
  const notice = await read("NOTICE");
  expect(packages).toContain("pbf");
  expect([...new Set(packages)].filter((name) => !notice.includes(name))).toEqual([]);
});
