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
    logLevel: "error",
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

/** A closed element loads the page's language too, and Japanese is the largest. */
const closed = ({ upFront, all }) => [...upFront, ...all.filter((file) => /[/-]ja-/.test(file))];

export default [
  { name: "Main entry, up front", path: main.upFront, limit: "20 kB" },
  { name: "Main entry, with all that it imports later", path: main.all, limit: "67 kB" },
  { name: "./element with rxjs, until it is opened", path: closed(element), limit: "35 kB" },
  { name: "local-agent.js, until it is opened", path: closed(script), limit: "35 kB" },
].map((check) => ({ ...check, gzip: true }));
