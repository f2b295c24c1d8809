import { readdir, rm, writeFile } from "node:fs/promises";
import { join } from "node:path";
import { pathToFileURL } from "node:url";
import { promisify } from "node:util";
import { afterAll, beforeAll, describe, expect, onTestFinished, test } from "vitest";
import { ensureModel } from "../../scripts/models/ensure";
import { ISOLATION, serveUnbundled } from "../support/site.js";
import { expectAnswer, expectElement, importFrom, projectWith, serve, serveNext, shell } from "./support.js";

const CURRENCY = {
  name: "set_currency",
  description: "Change the currency that prices are shown in",
  inputSchema: {
    type: "object",
    properties: { currency: { enum: ["USD", "EUR", "GBP"] } },
    required: ["currency"],
  },
};

async function expectOnlyLightDependencies({ folder }) {
  const names = (await readdir(join(folder, "node_modules"))).filter((name) => !name.startsWith("."));
  expect(names).toEqual(
    "@cfworker @lit @lit-labs @types @w3c @webmcp-agents idb lit lit-element lit-html minisearch rxjs tslib webmcp-types".split(
      " ",
    ),
  );
}

async function expectAnswerWithNoBundler(site) {
  await serveUnbundled(site);
  const page = await expectAnswer(site, await serve({ "/": site.folder }), "/public/model/");
  expect(await page.evaluate('import("@webmcp-agents/local-agent/chat").then(Object.keys)')).toContain(
    "createChat",
  );
  await page.addScriptTag({
    type: "module",
    url: "/node_modules/@webmcp-agents/local-agent/dist/local-agent.js",
  });
  await expectElement(page, "/public/model/");
}

/** A plain `npm pack` must build, or it would ship whatever was built last. */
async function pack(folder) {
  await rm("dist", { recursive: true, force: true });
  const [{ filename }] = JSON.parse(await shell(`npm pack --json --silent --pack-destination "${folder}"`));
  return `./${filename}`;
}

describe("from the tarball", () => {
  let site;
  beforeAll(async () => void (site = await projectWith(pack)));
  afterAll(() => site?.remove());

  test("the install brings no runtime", () => expectOnlyLightDependencies(site));

  test("a server imports every entry, and the command runs", async () => {
    const script = `import { createLocalAdapter } from "@webmcp-agents/local-agent";
      for (const entry of ["chat", "element", "ai-sdk", "assistant-ui", "node"]) await import("@webmcp-agents/local-agent/" + entry);
      console.log(createLocalAdapter().status().state);`;
    await writeFile(join(site.folder, "server.js"), script);
    expect(await shell("node server.js", site.folder)).toBe("loading\n");
    expect(await shell("npm exec --no -- local-agent eval --help", site.folder)).toContain("--model");
  });

  describe("with a bundler and no configuration", () => {
    beforeAll(async () => void (await shell("npm install --save-dev vite@8 webpack@5", site.folder)));

    const viteConfig = (more) => ({ root: site.folder, configFile: false, logLevel: "error", ...more });

    async function buildWithVite(base) {
      const { build } = await importFrom(site, "vite");
      await build(viteConfig({ base }));
      return { [base]: join(site.folder, "dist") };
    }

    test("Vite's dev server", async () => {
      const { createServer } = await importFrom(site, "vite");
      const address = { host: "127.0.0.1", port: 0, headers: ISOLATION, watch: null };
      const server = await (await createServer(viteConfig({ server: address }))).listen();
      onTestFinished(() => server.close());
      await expectElement(await expectAnswer(site, server.resolvedUrls.local[0]));
    });

    test("a Vite build under a base path", async () => {
      await expectElement(
        await expectAnswer(site, `${await serve(await buildWithVite("/shop/app/"))}/shop/app/`),
      );
    });

    test("a Vite build, where the page model calls a tool", async () => {
      const origin = await serve({ "/real/": await ensureModel(), ...(await buildWithVite("/")) });
      const page = await expectAnswer(site, origin, "/real/");
      const calls = await page.evaluate(async (tool) => {
        const calls = [];
        await window.site
          .reply("switch me to euros", [tool])
          .forEach((part) => part.type === "tool-call" && calls.push(part));
        return calls;
      }, CURRENCY);
      expect(calls).toMatchObject([{ name: "set_currency", input: { currency: "EUR" } }]);
    });

    test("a webpack build under a base path", async () => {
      const { default: webpack } = await importFrom(site, "webpack");
      const path = join(site.folder, "webpack");
      const stats = await promisify(webpack)({
        mode: "production",
        context: site.folder,
        entry: "./main.js",
        output: { path },
      });
      const { errors, warnings } = stats.toJson({ all: false, errors: true, warnings: true });
      const problems = [...errors, ...warnings].map(({ message }) => message);
      expect(problems.filter((message) => !/size limit|performance/.test(message))).toEqual([]);
      await writeFile(join(path, "index.html"), '<!doctype html><script src="main.js"></script>');
      const origin = await serve({ "/app/": path, "/": join(site.folder, "public") });
      await expectElement(await expectAnswer(site, `${origin}/app/`, "/model/"), "/model/");
    });

    test("a Next.js build", async () => {
      await shell("npm install next@16 react@19 react-dom@19", site.folder);
      await expectElement(await expectAnswer(site, await serveNext(site)));
    });
  });

  test("with no bundler", () => expectAnswerWithNoBundler(site));
});

test("from a git URL, the last commit builds itself and answers", async () => {
  const site = await projectWith(() => `git+${pathToFileURL(process.cwd())}`);
  onTestFinished(site.remove);
  await expectOnlyLightDependencies(site);
  await expectAnswerWithNoBundler(site);
});
