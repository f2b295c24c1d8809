import { spawn } from "node:child_process";
import { createHash } from "node:crypto";
import { once } from "node:events";
import { copyFile, mkdir, readFile, writeFile } from "node:fs/promises";
import { join } from "node:path";
import { createInterface } from "node:readline";
import { PAGE_MODEL } from "../../models/catalogue";
import { locate } from "../../providers/node/source";
import type { Group } from "./examples";
import { TRAINER } from "./python";

export interface Training {
  readonly python: string;
  /** The folder of the base model's original files. */
  readonly base: string;
  /** The folder of an adapter to train further. */
  readonly start?: string;
  /** The start's share in a weighted average with the trained adapter, from 0 to 1. */
  readonly keep?: number;
  readonly groups: readonly Group[];
  readonly rate: number;
  readonly threads?: number;
  /** Where checkpoints go. A run with the same data, start and rate resumes from them. The caller removes them. */
  readonly scratch: string;
  /** The folder to write the adapter into. */
  readonly out: string;
}

interface StepReport {
  readonly done: number;
  readonly steps: number;
  readonly loss: number;
}

export const PAGE_ADAPTER = locate(PAGE_MODEL) as string;
const [CONFIG, WEIGHTS] = ["adapter_config.json", "adapter_model.safetensors"];

/** Words each step's progress, with the time left at the pace since the first. */
function progressLines(): (progress: StepReport) => string {
  let first: { done: number; at: number } | undefined;
  return ({ done, steps, loss }) => {
    first ??= { done, at: Date.now() };
    const minutes = ((Date.now() - first.at) / (done - first.done)) * ((steps - done) / 60_000);
    const left = done - first.done > 2 && done < steps ? `, about ${Math.ceil(minutes)} min left` : "";
    return `Step ${done} of ${steps}, loss ${loss.toFixed(3)}${left}`;
  };
}

/** Runs the gradient loop, which is the only part of training that is Python. Returns its folder in `scratch`. */
export async function train(training: Training, tell: (text: string) => void): Promise<string> {
  const { python, base, start, keep, groups, rate, threads, scratch, out } = training;
  const data = groups.map((group) => JSON.stringify(group)).join("\n");
  const startFile = start && join(start, WEIGHTS);
  const hash = createHash("sha256").update(`${rate}${data}`);
  if (startFile) hash.update(await readFile(startFile));
  const run = join(scratch, hash.digest("hex").slice(0, 16));
  await mkdir(run, { recursive: true });
  await mkdir(out, { recursive: true });
  await writeFile(join(run, "data.jsonl"), data);

  const files = {
    data: join(run, "data.jsonl"),
    checkpoint: join(run, "checkpoint.pt"),
    out: join(out, WEIGHTS),
  };
  const options = Object.entries({ ...files, base, start: startFile, keep, rate, threads });
  const args = options.flatMap(([name, value]) => (value === undefined ? [] : `--${name}=${value}`));
  const child = spawn(python, ["-B", join(TRAINER, "train.py"), ...args], {
    stdio: ["ignore", "pipe", "inherit"],
  });
  const describe = progressLines();
  createInterface(child.stdout).on("line", (line) =>
    tell(line.startsWith('{"done"') ? describe(JSON.parse(line) as StepReport) : line),
  );
  const [status] = (await once(child, "close")) as [number | null];
  if (status !== 0) throw new Error("Training stopped early. Run the same command again to resume it.");

  await copyFile(join(PAGE_ADAPTER, CONFIG), join(out, CONFIG));
  return run;
}
