import { execSync } from "node:child_process";
import { resolve } from "node:path";

/** Builds the package into a folder of the benchmark's own, and returns what a site needs to use that build. */
export function buildLibrary() {
  const folder = ".cache/bench/library";
  execSync(`npx tsup --silent --no-dts --out-dir ${folder}`, {
    stdio: ["ignore", process.stderr, "inherit"],
  });
  return { folder, alias: { "@webmcp-agents/local-agent": resolve(folder, "index.js") } };
}
