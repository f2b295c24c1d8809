import { build } from "esbuild";
import { rm } from "node:fs/promises";

const outdir = ".cache/size";

/** The main entry as a site's bundler would ship it: minified, with every dependency but rxjs. */
await rm(outdir, { recursive: true, force: true });
const { metafile } = await build({
  entryPoints: ["dist/index.js"],
  external: ["rxjs"],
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

export default [
  { name: "Main entry, up front", path: withStaticImports(`${outdir}/index.js`), limit: "20 kB" },
  { name: "Main entry, with the run loop", path: Object.keys(metafile.outputs), limit: "47 kB" },
].map((check) => ({ ...check, gzip: true }));
