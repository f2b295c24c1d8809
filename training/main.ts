// Rebuilds the page model's adapter from the chats. See README.md.
import { readdir } from "node:fs/promises";
import { join } from "node:path";
import { parseArgs } from "node:util";
import { openBase } from "../src/cli/tune/base";
import { readChatFile } from "../src/cli/tune/chat-file";
import { numberGroups } from "../src/cli/tune/numbers";
import { PACKAGE_ROOT, setUpPython } from "../src/cli/tune/python";
import { createRandom } from "../src/cli/tune/random";
import { readSites } from "../src/cli/tune/stages";
import { PAGE_ADAPTER, train } from "../src/cli/tune/trainer";
import { siteGroup } from "./corpus";
import { drills } from "./drills";

const SEED = 1;
const DRILL_SITES = 56;
const RATE = 6e-4;

const { values } = parseArgs({
  options: {
    python: { type: "string" },
    threads: { type: "string" },
    out: { type: "string" },
    start: { type: "string" },
  },
});
const tell = console.error;
const random = createRandom(SEED);
const { base, vocabulary } = await openBase();

async function sitesIn(name: string) {
  const folder = join(import.meta.dirname, "chats", name);
  const files = (await readdir(folder)).sort().map((file) => join(folder, file));
  return readSites(files, tell);
}

// Single calls are short, and keep alive what the base model knew, so they are shown twice.
const calls = await sitesIn("calls");
const sites = [
  ...(await sitesIn("sites")),
  ...calls,
  ...calls,
  ...readChatFile("drills", drills(SEED, DRILL_SITES), tell),
];
const groups = [1, 2, 3].flatMap(() => numberGroups(random, vocabulary));
for (const site of sites) groups.push(await siteGroup(site, random, vocabulary, tell));

await train(
  {
    python: values.python ?? setUpPython(tell),
    base,
    start: values.start,
    groups: random.shuffled(groups),
    rate: RATE,
    threads: Number(values.threads) || undefined,
    scratch: join(PACKAGE_ROOT, ".cache", "training"),
    out: values.out ?? PAGE_ADAPTER,
  },
  tell,
);
