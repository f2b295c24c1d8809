import { build } from "esbuild";
import { rm } from "node:fs/promises";

const SIZES = ".cache/size";

/** An entry as a site's bundler would ship it: minified, and split where it imports lazily. */
async function bundle(name, external = []) {
  const outdir = `${SIZES}/${name}`;
  const { metafile } = await build({
    entryPoints: [`dist/${name}.js`],
    external,
    bundle: true,
    splitting: true,
    minify: true,
    format: "esm",
    metafile: true,
    outdir,
  });
  const withStaticImports = (file) => [
    file,
    ...metafile.outputs[file].imports
      .filter(({ kind, external }) => kind === "import-statement" && !external)
      .flatMap(({ path }) => withStaticImports(path)),
  ];
  return {
    upFront: [...new Set(withStaticImports(`${outdir}/${name}.js`))],
    all: Object.keys(metafile.outputs),
  };
}

await rm(SIZES, { recursive: true, force: true });
const main = await bundle("index", ["rxjs"]);
const element = await bundle("element");
const script = await bundle("local-agent");

export default [
  { name: "Main entry, up front", path: main.upFront, limit: "20 kB" },
  { name: "Main entry, with the run loop", path: main.all, limit: "47 kB" },
  // These leave 5 kB of the element's 35 for the page's language, which it also loads before it is opened.
  { name: "./element with rxjs, until it is opened", path: element.upFront, limit: "30 kB" },
  { name: "local-agent.js, until it is opened", path: script.upFront, limit: "30 kB" },
].map((check) => ({ ...check, gzip: true }));
