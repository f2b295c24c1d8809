import { readdirSync, readFileSync } from "node:fs";
import { resolve } from "node:path";
import ts from "typescript";
import { expect, test } from "vitest";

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
