// Trains the page model's adapter on the chats. See README.md.
import { readdir, rm } from "node:fs/promises";
import { join } from "node:path";
import { parseArgs } from "node:util";
import { openBase } from "../src/cli/tune/base";
import { readChatFile } from "../src/cli/tune/chat-file";
import type { Group } from "../src/cli/tune/examples";
import { PACKAGE_ROOT, setUpPython } from "../src/cli/tune/python";
import { questionGroups } from "../src/cli/tune/side-question-examples";
import { createRandom } from "../src/cli/tune/random";
import { readSites } from "../src/cli/tune/replay-sites";
import { PAGE_ADAPTER, train } from "../src/cli/tune/trainer";
import { siteGroups } from "./corpus";
import { drills } from "./drills";

const DRILL_SITES = 56;
/** How many times each source is shown. A fraction shows that share of its sites. */
const MIX = {
  sites: 2,
  calls: 2,
  choices: 2,
  forms: 2,
  functions: 2,
  steps: 2,
  risks: 2,
  opposites: 2,
  lookups: 2,
  roles: 2,
  filters: 2,
  values: 2,
  several: 2,
  fits: 2,
  parts: 2,
  detours: 2,
  intents: 2,
  catalogues: 2,
  drills: 2,
  asking: 1,
  questions: 3,
};

const text = { type: "string" } as const;
const { values } = parseArgs({
  options: {
    python: text,
    threads: text,
    out: text,
    start: text,
    keep: text,
    mix: text,
    seed: text,
    rate: text,
  },
});
const keep = Number(values.keep ?? 0);
if (!(keep >= 0 && keep <= 1)) throw new Error("--keep must be a number from 0 to 1.");
if (keep > 0 && !values.start) throw new Error("--keep needs a --start to average with.");
const tell = console.error;
const random = createRandom(Number(values.seed ?? 1));
const { base, vocabulary } = await openBase();

async function sitesOf(source: string) {
  if (source === "drills") return readChatFile(source, drills(random.between(1, 1e6), DRILL_SITES), tell);
  const folder = join(import.meta.dirname, "chats", source);
  const files = (await readdir(folder)).sort().map((file) => join(folder, file));
  return readSites(files, tell);
}

async function groupsOf(source: string, share: number): Promise<Group[][]> {
  const bySite: Group[][] = [];
  for (const site of (await sitesOf(source)).filter(() => random.chance(share)))
    bySite.push(await siteGroups(site, random, vocabulary, tell));
  return bySite;
}

/** One showing of a source, or of a share of it. `asking` is the yes-or-no questions alone, without their chats. */
async function showing(source: string, share: number): Promise<Group[]> {
  if (source === "questions") return questionGroups(random, vocabulary).filter(() => random.chance(share));
  if (source !== "asking") return (await groupsOf(source, share)).flat();
  const bySite: Group[][] = [];
  for (const folder of ["risks", "roles", "choices", "steps", "forms", "opposites"])
    bySite.push(...(await groupsOf(folder, share)));
  return bySite.flatMap(([, ...asking]) => asking);
}

const mix = new Map(Object.entries(MIX));
for (const [source, times] of new URLSearchParams(values.mix?.replaceAll(",", "&")))
  mix.set(source, Number(times));

const placed: { group: Group; place: number }[] = [];
for (const [source, times] of mix) {
  // Each showing has its own stretch of the run, so that a site's repeats lie far apart.
  for (let shown = 0; shown < times; shown++) {
    const share = Math.min(1, times - shown);
    for (const group of await showing(source, share))
      placed.push({ group, place: (shown + random.next() * share) / times });
  }
}

const checkpoints = await train(
  {
    python: values.python ?? setUpPython(tell),
    base,
    start: values.start,
    keep,
    groups: placed.sort((a, b) => a.place - b.place).map(({ group }) => group),
    rate: Number(values.rate ?? 6e-4),
    threads: Number(values.threads) || undefined,
    scratch: join(PACKAGE_ROOT, ".cache", "training"),
    out: values.out ?? PAGE_ADAPTER,
  },
  tell,
);
await rm(checkpoints, { recursive: true });
