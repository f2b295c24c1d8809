import { readFileSync, statSync } from "node:fs";
import { dirname, join, relative, sep } from "node:path";
import ts from "typescript";

// These rules are our own because `import/no-cycle` skips type-only imports, and `no-restricted-imports` sees
// neither `import()` nor the file that a relative path leads to.

const SOURCE = join(import.meta.dirname, "../src");

const isFile = (path) => statSync(path, { throwIfNoEntry: false })?.isFile();
const nameOf = (file) => relative(SOURCE, file).replaceAll(sep, "/").replace(/\.ts$/, "");
const isUnder = (name, path) => `${name}/`.startsWith(`${path}/`);

/** The project's files that `file` imports in any way, each with the offset of its import in `text`. */
const importsOf = (file, text = readFileSync(file, "utf8")) =>
  ts.preProcessFile(text).importedFiles.flatMap(({ fileName, pos }) => {
    const path = join(dirname(file), fileName);
    const target = fileName.startsWith(".") && [`${path}.ts`, join(path, "index.ts")].find(isFile);
    return target ? { target, pos } : [];
  });

/** Each file's imports are read once, unless the file changes, as it does under an editor. */
const known = new Map();

function targetsOf(file) {
  const { mtimeMs } = statSync(file);
  if (known.get(file)?.mtimeMs !== mtimeMs)
    known.set(file, { mtimeMs, targets: importsOf(file).map(({ target }) => target) });
  return known.get(file).targets.filter(isFile);
}

/** The shortest chain of imports from `start` to `goal`, if there is one. */
function chainBetween(start, goal) {
  const chains = new Map([[start, [start]]]);
  for (const [file, chain] of chains) {
    if (file === goal) return chain;
    for (const next of targetsOf(file)) if (!chains.has(next)) chains.set(next, [...chain, next]);
  }
}

/** A rule that reports each import for which `problemWith(file, target, options)` returns a message. */
const importRule = (problemWith) => ({
  meta: { schema: false },
  create: (context) => ({
    Program() {
      const { filename, sourceCode, options } = context;
      for (const { target, pos } of importsOf(filename, sourceCode.text)) {
        const message = problemWith(filename, target, ...options);
        if (message) context.report({ loc: sourceCode.getLocFromIndex(pos), message });
      }
    },
  }),
});

export const rules = {
  /** Takes a table from each layer's path under `src` to the paths that it may import. The longest path applies. */
  direction: importRule((file, target, layers) => {
    const [from, to] = [nameOf(file), nameOf(target)];
    const layer = Object.keys(layers)
      .sort()
      .findLast((path) => isUnder(from, path));
    if (!layer) return `${from} is in no layer: add it to the table in eslint.config.js.`;
    const isAllowed = [layer, ...layers[layer]].some((path) => isUnder(to, path));
    return !isAllowed && `${layer} may not import ${to}. See docs/architecture.md for the layers.`;
  }),

  "no-cycle": importRule((file, target) => {
    const chain = chainBetween(target, file);
    return chain && `Import cycle: ${[file, ...chain].map(nameOf).join(" → ")}`;
  }),
};
