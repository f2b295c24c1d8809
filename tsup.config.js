import { createHash } from "node:crypto";
import { copyFile, mkdir, readFile, writeFile } from "node:fs/promises";
import { createRequire } from "node:module";
import { defineConfig } from "tsup";

/** The runtime's files must come from the very copy of it that transformers.js bundles. */
const resolveRuntime = createRequire(
  createRequire(import.meta.url).resolve("@huggingface/transformers"),
).resolve;

/** Built together, so that what they have in common is in chunks and a page loads it once. */
const PAGE_ENTRIES = {
  index: "src/index.ts",
  chat: "src/chat/index.ts",
  element: "src/element/index.ts",
  "ai-sdk": "src/chat/ai-sdk/index.ts",
  "assistant-ui": "src/chat/assistant-ui/index.ts",
};

const BUILDS = { wasm: "ort-wasm-simd-threaded", webgpu: "ort-wasm-simd-threaded.asyncify" };

const measure = (bytes) => ({ size: bytes.length, sha256: createHash("sha256").update(bytes).digest("hex") });

async function measureBinary(build) {
  const path = `${build}.wasm`;
  return { path, ...measure(await readFile(resolveRuntime(`onnxruntime-web/${path}`))) };
}

/** Read once, so that the bytes that are shipped are the ones that were measured, even while a trainer writes. */
async function readAdapter() {
  const names = ["adapter_config.json", "adapter_model.safetensors"];
  const [config, weights] = await Promise.all(names.map((name) => readFile(`adapter/${name}`)));
  return {
    bytes: config.length + weights.length,
    measured: { config: { ...measure(config), text: config.toString() }, weights: measure(weights) },
    async copyTo(outDir) {
      await mkdir(`${outDir}/adapter`, { recursive: true });
      await writeFile(`${outDir}/adapter/${names[0]}`, config);
      await writeFile(`${outDir}/adapter/${names[1]}`, weights);
    },
  };
}

/** Edits a dependency's code. An upgrade that leaves nothing to edit fails the build, and not a visitor's page. */
function patch(code, pattern, replacement) {
  const patched = code.replaceAll(pattern, replacement);
  if (patched === code) throw new Error(`Nothing matches ${pattern} any more: see tsup.config.js.`);
  return patched;
}

/** Only Node reaches the runtime's top-level `await`, but webpack minifies a `.js` asset as a script, where it is a syntax error. */
const withoutTopLevelAwait = (script) =>
  patch(script, 'if(isNode)isPthread=(await import("worker_threads")).workerData==="em-pthread";', "");

async function copyRuntime(outDir) {
  await mkdir(`${outDir}/runtime`, { recursive: true });
  for (const build of Object.values(BUILDS)) {
    await copyFile(resolveRuntime(`onnxruntime-web/${build}.wasm`), `${outDir}/runtime/${build}.wasm`);
    const script = await readFile(resolveRuntime(`onnxruntime-web/${build}.mjs`), "utf8");
    // Many servers know no type for .mjs, and a browser then refuses to import it.
    await writeFile(`${outDir}/runtime/${build}.js`, withoutTopLevelAwait(script));
  }
}

/** xgrammar is a UMD file in a `type: module` package. Outside that package's folder, it is seen for what it is. */
const xgrammarAsCommonJs = (edit) => ({
  name: "xgrammar-as-commonjs",
  setup(build) {
    const file = createRequire(import.meta.url).resolve("@mlc-ai/web-xgrammar");
    build.onResolve({ filter: /^@mlc-ai\/web-xgrammar$/ }, ({ path }) => ({ path, namespace: "umd" }));
    build.onLoad({ filter: /./, namespace: "umd" }, async () => ({
      contents: edit(await readFile(file, "utf8")),
    }));
  },
});

/** xgrammar's branches for Node never run in a worker, but a bundler would try to resolve what they import. */
const withoutNodeImports = (source) =>
  patch(patch(source, "await import('module')", "({})"), "require('u' + 'rl')", "({})");

/** xgrammar works out its own URL with `require` and `__filename`, which an ES module lacks. */
const withModuleUrl = (source) =>
  patch(source, "require('u' + 'rl').pathToFileURL(__filename).href", "MODULE_URL");

export const nodeBuild = {
  entry: { node: "src/providers/node/index.ts", cli: "src/cli/index.ts" },
  format: "esm",
  platform: "node",
  target: "node20",
  // The engine is a chunk of its own, so that the entry loads without the optional peer.
  splitting: true,
  define: { MODULE_URL: "import.meta.url" },
  minifySyntax: true,
  esbuildPlugins: [xgrammarAsCommonJs(withModuleUrl)],
  esbuildOptions(options) {
    options.chunkNames = "node-[name]-[hash]";
  },
};

/** Minifying drops the comments that keep a site's bundler away from the import of the runtime's script. */
const leaveImportsAlone = {
  name: "leave-imports-alone",
  renderChunk: (code) => ({
    code: patch(code, "await import(", "await import(/* webpackIgnore: true */ /* @vite-ignore */ "),
  }),
};

/** ONNX Runtime finds itself by the name of a file that is now part of the worker, and webpack would look for it. */
const runtimeInWorker = {
  name: "runtime-in-worker",
  renderChunk: (code) => ({
    code: patch(code, /new [\w$]+\("ort\.webgpu\.min\.mjs",import\.meta\.url\)/g, "self.location"),
  }),
};

export default defineConfig(async ({ outDir = "dist" }) => {
  const shared = {
    outDir,
    format: "esm",
    platform: "browser",
    target: "es2023",
    splitting: false,
    // tsup passes the deprecated baseUrl to the compiler.
    dts: { compilerOptions: { ignoreDeprecations: "6.0" } },
  };
  const binaries = { wasm: await measureBinary(BUILDS.wasm), webgpu: await measureBinary(BUILDS.webgpu) };
  const adapter = await readAdapter();
  return [
    {
      ...shared,
      entry: PAGE_ENTRIES,
      splitting: true,
      sourcemap: true,
      define: { PAGE_ADAPTER_BYTES: String(adapter.bytes) },
    },
    {
      ...shared,
      entry: { "local-agent": "src/element/script.ts" },
      noExternal: [/./],
      splitting: true,
      minify: true,
      dts: false,
      define: { PAGE_ADAPTER_BYTES: String(adapter.bytes) },
      esbuildOptions(options) {
        // In the worker's folder, since a chunk finds the worker beside itself.
        options.chunkNames = "local-agent-[name]-[hash]";
        // Without it, rxjs comes compiled for ES5.
        options.conditions = ["es2015", "module"];
      },
    },
    {
      ...shared,
      entry: { worker: "src/worker/index.ts" },
      // An import map does not reach into a worker, so with no bundler it could import nothing.
      noExternal: [/./],
      minify: true,
      plugins: [leaveImportsAlone, runtimeInWorker],
      define: { RUNTIME_BINARIES: JSON.stringify(binaries), PAGE_ADAPTER: JSON.stringify(adapter.measured) },
      esbuildPlugins: [xgrammarAsCommonJs(withoutNodeImports)],
      esbuildOptions(options) {
        options.conditions = ["onnxruntime-web-use-extern-wasm", "module"];
      },
      onSuccess: () => copyRuntime(outDir).then(() => adapter.copyTo(outDir)),
    },
    { ...shared, ...nodeBuild, dts: { ...shared.dts, entry: { node: nodeBuild.entry.node } } },
  ];
});
