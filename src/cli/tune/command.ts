import { rm } from "node:fs/promises";
import { join } from "node:path";
import { parseArgs } from "node:util";
import { checkOutputFolder } from "../../providers/node/output-folder";
import { convertToFolder } from "../../providers/node/write-model";
import { EXIT, tellProgress, type Subcommand } from "../command";
import { count } from "../eval/options";
import { openBase } from "./base";
import { setUpPython } from "./python";
import { schedule } from "./schedule";
import { playAll, readSites, moduleSite, scriptedSite, type PlayedChat } from "./replay-sites";
import { PAGE_ADAPTER, train } from "./trainer";

const USAGE = `Usage: local-agent tune CHATS... [--site SITE.mjs] --out FOLDER [options]

Trains the page model further on a site's own chats, and writes a model into FOLDER.

  --site SITE.mjs  a module that supplies the tools and their results
  --check          only check the chats, which needs no Python and no --out
  --passes N       how many times each chat is shown (2)
  --threads N      how many cores to use
  --python PATH    a Python that has PyTorch, instead of setting one up
  --help`;

const [text, flag] = [{ type: "string" }, { type: "boolean" }] as const;
const FLAGS = {
  site: text,
  out: text,
  check: flag,
  passes: text,
  threads: text,
  python: text,
  help: { ...flag, short: "h" },
} as const;
const RATE = 4e-4;

/** Each site's chats, played through the loop. Throws with every bad line. */
async function checkedChats(files: string[], siteFile?: string): Promise<PlayedChat[][]> {
  const problems: string[] = [];
  const report = (problem: string) => problems.push(problem);
  const sites = await readSites(files, report);
  const played: PlayedChat[][] = [];
  if (siteFile)
    played.push(
      await playAll(
        sites.flatMap(({ chats }) => chats),
        await moduleSite(siteFile),
        report,
      ),
    );
  for (const site of siteFile ? [] : sites) {
    if (site.tools.length > 0) played.push(await playAll(site.chats, scriptedSite(site), report));
    else
      report(
        `${site.chats[0]?.place}: These chats have no tools. List the tools above them, or pass --site.`,
      );
  }
  if (problems.length > 0) throw new Error(problems.join("\n"));
  if (played.flat().length === 0) throw new Error(`There are no chats in ${files.join(", ")}.`);
  return played;
}

export const tune: Subcommand = async (args, environment) => {
  const { values, positionals: files } = parseArgs({ args, options: FLAGS, allowPositionals: true });
  if (values.help) {
    environment.print(USAGE);
    return EXIT.done;
  }
  const { out } = values;
  if (files.length === 0 || (!out && !values.check)) throw new Error(USAGE);
  const passes = count("passes", values.passes ?? "2");
  const threads = values.threads === undefined ? undefined : count("threads", values.threads);
  const tell = (line: string) => environment.tell(line);

  const sites = await checkedChats(files, values.site);
  const steps = sites.flat().flatMap(({ exchanges }) => exchanges).length;
  environment.print(`${sites.flat().length} good chats, with ${steps} steps.`);
  if (values.check || !out) return EXIT.done;

  await checkOutputFolder(out);
  const python = values.python ?? setUpPython(tell);
  tell("Fetching the base model");
  const { base, vocabulary } = await openBase({ onProgress: tellProgress(environment) });
  const groups = schedule(sites, passes, vocabulary);
  const [adapter, scratch] = [join(out, "adapter"), join(out, ".checkpoints")];
  await train(
    { python, base, start: PAGE_ADAPTER, groups, rate: RATE, threads, scratch, out: adapter },
    tell,
  );
  tell("Converting");
  await convertToFolder(adapter, out, { onProgress: tellProgress(environment) });
  await rm(scratch, { recursive: true });
  environment.print(`Wrote ${out}. Serve it, and give its URL as the model.`);
  return EXIT.done;
};
