import { execSync } from "node:child_process";
import { createHash } from "node:crypto";
import { readdirSync, readFileSync, rmSync } from "node:fs";
import { resolve } from "node:path";

export const hashOf = (parts: readonly Uint8Array[]) =>
  parts
    .reduce((hash, part) => hash.update(part), createHash("sha256"))
    .digest("hex")
    .slice(0, 12);

/** Builds the package into a folder of the benchmark's own, and returns what a site needs to use that build. */
export function buildLibrary() {
  const folder = ".cache/bench/library";
  rmSync(folder, { recursive: true, force: true });
  execSync(`npx tsup --silent --no-dts --out-dir ${folder}`, {
    stdio: ["ignore", process.stderr, "inherit"],
  });
  const scripts = readdirSync(folder).filter((name) => name.endsWith(".js"));
  return {
    folder,
    alias: {
      "@webmcp-agents/local-agent": resolve(folder, "index.js"),
      "@webmcp-agents/local-agent/chat": resolve(folder, "chat.js"),
    },
    /** The worker holds the adapter's hash, so this stands for the model too. */
    build: hashOf(scripts.map((name) => readFileSync(resolve(folder, name)))),
  };
}
