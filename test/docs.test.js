import { execSync } from "node:child_process";
import { cpSync, mkdtempSync, readdirSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { basename, join, posix, resolve } from "node:path";
import ts from "typescript";
import { expect, onTestFinished, test } from "vitest";

const PAGES = [".", "docs"].flatMap((folder) =>
  readdirSync(folder).flatMap((name) => (name.endsWith(".md") ? resolve(folder, name) : [])),
);

const SNIPPET = /^ *```(?:ts|tsx|typescript)\n(.*?)^ *```|^<script[^>]*lang="ts">\n(.*?)^<\/script>/gms;

/**
 * Each snippet is a module, padded so that its lines are the page's. One whose first line is `// name.ts` can be
 * imported by the others as `./name`.
 */
function snippetsOf(page) {
  const text = readFileSync(page, "utf8");
  return [...text.matchAll(SNIPPET)].map(({ 1: fenced, 2: script, index }) => {
    const code = fenced ?? script;
    const line = text.slice(0, index).split("\n").length;
    const name = /^\/\/ ([\w.-]+\.tsx?)\n/.exec(code)?.[1] ?? `${line}.tsx`;
    return [`${page}.snippets/${name}`, "\n".repeat(line) + code];
  });
}

test("every TypeScript snippet in the README and the docs compiles", { timeout: 180_000 }, () => {
  const snippets = new Map(PAGES.flatMap(snippetsOf));
  const { config } = ts.readConfigFile("tsconfig.json", ts.sys.readFile);
  const { options } = ts.parseJsonConfigFileContent(config, ts.sys, process.cwd());
  options.moduleDetection = ts.ModuleDetectionKind.Force;

  const host = ts.createCompilerHost(options);
  host.readFile = (path) => snippets.get(path) ?? ts.sys.readFile(path);
  host.fileExists = (path) => snippets.has(path) || ts.sys.fileExists(path);
  host.directoryExists = (path) => path.endsWith(".snippets") || ts.sys.directoryExists(path);
  const program = ts.createProgram([...snippets.keys()], options, host);

  const problems = [...snippets.keys()]
    .map((path) => program.getSourceFile(path))
    .flatMap((file) => [...program.getSyntacticDiagnostics(file), ...program.getSemanticDiagnostics(file)]);
  expect(snippets.size).toBeGreaterThan(0);
  expect(ts.formatDiagnostics(problems, host)).toBe("");
});

/** The paths that npm would publish, apart from `dist`. It packs a copy with no scripts, since `prepare` would rebuild. */
function publishedPaths() {
  const folder = mkdtempSync(join(tmpdir(), "local-agent-"));
  onTestFinished(() => rmSync(folder, { recursive: true }));
  const manifest = JSON.parse(readFileSync("package.json", "utf8"));
  const roots = new Set(["README.md", "LICENSE", ...manifest.files.map((path) => path.split("/")[0])]);
  const filter = (path) => !["dist", "node_modules"].includes(basename(path));
  roots.delete("dist");
  for (const root of roots) cpSync(root, join(folder, root), { recursive: true, filter });
  writeFileSync(join(folder, "package.json"), JSON.stringify({ ...manifest, scripts: {} }));
  const [{ files }] = JSON.parse(execSync("npm pack --dry-run --json", { cwd: folder, stdio: "pipe" }));
  return files.map(({ path }) => path);
}

const proseOf = (page) => readFileSync(page, "utf8").replace(/^ *```.*?^ *```/gms, "");

/** The anchors that GitHub gives a page's headings. */
const anchorsOf = (page) =>
  [...proseOf(page).matchAll(/^#+ (.*)/gm)].map(([, heading]) =>
    heading
      .toLowerCase()
      .replace(/[^\w -]/g, "")
      .replaceAll(" ", "-"),
  );

const relativeLinksOf = (page) =>
  [...proseOf(page).matchAll(/\]\(([^)\s]+)\)|^\[[^\]]+\]: (\S+)/gm)]
    .map(([, inline, reference]) => inline ?? reference)
    .filter((link) => !URL.canParse(link));

test(
  "every link in the published pages leads to a published file, and to a heading there",
  { timeout: 60_000 },
  () => {
    const published = publishedPaths();
    const leadsSomewhere = (page, link) => {
      const [path, anchor] = link.split("#");
      const target = path ? posix.join(posix.dirname(page), path) : page;
      const isPublished = published.some((file) => file === target || file.startsWith(`${target}/`));
      return isPublished && (!anchor || anchorsOf(target).includes(anchor));
    };
    const links = published
      .filter((path) => path.endsWith(".md"))
      .flatMap((page) => relativeLinksOf(page).map((link) => [page, link]));
    expect(links).toContainEqual(["README.md", "docs/api.md"]);
    expect(links.filter(([page, link]) => !leadsSomewhere(page, link))).toEqual([]);
  },
);

test("the table of layers is the one that ESLint enforces", { timeout: 120_000 }, async () => {
  const { default: configs } = await import("../eslint.config.js");
  const [, layers] = configs.map(({ rules }) => rules?.["imports/direction"]).find(Boolean);
  const namesIn = (cell) => [...cell.matchAll(/`(.+?)`/g)].map(([, name]) => name);
  const [section] = /^## Layers$.*?^## /ms.exec(proseOf("docs/architecture.md"));
  const documented = [...section.matchAll(/^\| `(.+?)` *\|.*\|(.*)\|$/gm)].map(([, part, imports]) => [
    part,
    namesIn(imports),
  ]);
  const enforced = Object.entries(layers).map(([part, imports]) => [
    part,
    imports.filter((name) => !["shared", "types"].includes(name)),
  ]);
  expect(Object.fromEntries(documented)).toEqual(Object.fromEntries(enforced));
});
