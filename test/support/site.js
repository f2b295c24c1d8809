import { build as bundle } from "esbuild";
import { createHash } from "node:crypto";
import { cp, mkdir, mkdtemp, readFile, rm, symlink, writeFile } from "node:fs/promises";
import { tmpdir } from "node:os";
import { dirname, join } from "node:path";
import { fileURLToPath } from "node:url";
import sirv from "sirv";
import { tinyModelFiles } from "./tiny-model.js";

const ROOT = fileURLToPath(new URL("../..", import.meta.url));
const { name, dependencies } = JSON.parse(await readFile(join(ROOT, "package.json"), "utf8"));
const NEEDED = ["rxjs", ...Object.keys(dependencies)];
/** A site with no bundler takes the element from dist/local-agent.js, which has these inside it. */
const MAPPED = NEEDED.filter((dependency) => !["lit", "@w3c/webmcp-polyfill"].includes(dependency));

/** Chromium then fails any request that would leave this machine. */
export const LOOPBACK_ONLY = "--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1";

/** With these the runtime starts threads, each from the URL that a bundler gave its script. */
export const ISOLATION = {
  "Cross-Origin-Opener-Policy": "same-origin",
  "Cross-Origin-Embedder-Policy": "require-corp",
};

/** In Chromium, this does the same. */
export const DOCUMENT_ISOLATION = { "Document-Isolation-Policy": "isolate-and-credentialless" };

export async function tinyModel() {
  const files = [...(await tinyModelFiles())];
  return Object.fromEntries(
    await Promise.all(files.map(async ([path, blob]) => [path, Buffer.from(await blob.arrayBuffer())])),
  );
}

/** A folder outside the checkout that holds only a page. */
export async function createSite() {
  const folder = await mkdtemp(join(tmpdir(), "local-agent-"));
  await cp(join(ROOT, "test/support/site-page.js"), join(folder, "page.js"));
  await writeFile(
    join(folder, "index.html"),
    '<!doctype html><script type="module" src="/page.js"></script>',
  );
  return {
    folder,
    installed: join(folder, "node_modules", name),
    remove: () => rm(folder, { recursive: true }),
  };
}

/** A site with the built package and only its declared dependencies. It is quick, because npm has no part in it. */
export async function installPackage() {
  const site = await createSite();
  const { folder, installed } = site;
  for (const path of ["package.json", "LICENSE", "NOTICE", "dist"]) {
    await cp(join(ROOT, path), join(installed, path), { recursive: true });
  }
  for (const dependency of NEEDED) {
    const link = join(folder, "node_modules", dependency);
    await mkdir(dirname(link), { recursive: true });
    await symlink(join(ROOT, "node_modules", dependency), link, "junction");
  }
  return site;
}

/** Serves that site with no bundler: the package as it is published, and its dependencies by an import map. */
export async function serveUnbundled({ folder }) {
  const entryPoints = Object.fromEntries(MAPPED.map((dependency) => [dependency, dependency]));
  await bundle({
    entryPoints,
    absWorkingDir: folder,
    bundle: true,
    format: "esm",
    conditions: ["es2015"],
    outdir: join(folder, "vendor"),
  });
  const imports = Object.fromEntries(MAPPED.map((dependency) => [dependency, `/vendor/${dependency}.js`]));
  const dist = `/node_modules/${name}/dist`;
  const map = JSON.stringify({
    imports: { ...imports, [name]: `${dist}/index.js`, [`${name}/chat`]: `${dist}/chat.js` },
  });
  const head = `<!doctype html><link rel="icon" href="data:,"><script type="importmap">${map}</script>`;
  await writeFile(join(folder, "index.html"), `${head}<script type="module" src="/page.js"></script>`);
  return {
    serve: sirv(folder, { dev: true }),
    importMapSource: `'sha256-${createHash("sha256").update(map).digest("base64")}'`,
  };
}

/** Sends what `context` asks of the hub to `host`'s imitation of it. */
export const routeHub = (context, host) =>
  context.route("https://huggingface.co/**", (route) => {
    const Location = route.request().url().replace("https://huggingface.co", host.hub);
    return route.fulfill({ status: 307, headers: { Location, "Access-Control-Allow-Origin": "*" } });
  });
