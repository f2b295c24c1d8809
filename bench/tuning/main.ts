import { execFileSync } from "node:child_process";
import { mkdtemp, readdir, readFile, rm, writeFile } from "node:fs/promises";
import { tmpdir } from "node:os";
import { join, resolve } from "node:path";
import { parseArgs } from "node:util";
import { count } from "../../src/cli/eval/options";
import { percent } from "../../src/cli/eval/report";
import type { Summary } from "../../src/cli/eval/summary";
import { createRandom } from "../../src/cli/tune/random";
import { PAGE_MODEL } from "../../src/models/catalogue";
import { seconds, table } from "../format";

const FOLDER = "demo/tuning";
const REQUESTS = "demo/requests/held-out.ts";

const { values, positionals } = parseArgs({
  options: { python: { type: "string" } },
  allowPositionals: true,
});
const sizes = (positionals.length > 0 ? positionals : ["50", "150"]).map((size) => count("chats", size));
const python = values.python ? ["--python", values.python] : [];

/** The shop's modules are TypeScript, so the command runs under tsx. */
const cli = (...args: string[]) =>
  execFileSync("node", ["--import=tsx", "dist/cli.js", ...args], {
    env: { ...process.env, HF_HUB_CACHE: resolve(".cache/models") },
    stdio: ["ignore", "pipe", "inherit"],
    encoding: "utf8",
  });

/** In one fixed order, so that each sample holds the smaller ones. */
async function shuffledChats(): Promise<string[]> {
  const names = (await readdir(FOLDER)).filter((name) => name.endsWith(".txt")).sort();
  const files = await Promise.all(names.map((name) => readFile(join(FOLDER, name), "utf8")));
  return createRandom(1).shuffled(files.flatMap((text) => text.match(/^---\n(?:(?!---).*\n)*/gm) ?? []));
}

function row(chats: number, model: string, tuningMs?: number): string[] {
  const report = cli("eval", REQUESTS, "--model", model, "--jobs", "2", "--json");
  const { passed, total, interval } = (JSON.parse(report) as { summary: Summary }).summary;
  const time = tuningMs ? seconds(tuningMs) : "-";
  return [String(chats), `${passed}/${total}`, interval!.map(percent).join(" to "), time];
}

const chats = await shuffledChats();
const scratch = await mkdtemp(join(tmpdir(), "local-agent-tuning-"));
try {
  const rows = [row(0, PAGE_MODEL)];
  for (const sample of sizes.map((size) => chats.slice(0, size))) {
    const [file, out] = [join(scratch, "chats.txt"), join(scratch, String(rows.length))];
    await writeFile(file, sample.join(""));
    const start = performance.now();
    cli("tune", file, "--site", join(FOLDER, "site.ts"), "--out", out, ...python);
    rows.push(row(sample.length, out, performance.now() - start));
  }
  console.log(table([["Chats", "Right", "Interval", "Time of `tune`"], ...rows]));
} finally {
  await rm(scratch, { recursive: true });
}
