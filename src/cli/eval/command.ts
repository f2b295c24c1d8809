import { messageOf } from "../../shared/errors";
import { EXIT, type Environment } from "../command";
import { readCases } from "./cases";
import { forkJob, isForkedJob, serve, type EvalJob } from "./jobs";
import { openJob } from "./local-job";
import { readOptions, USAGE, type Options } from "./options";
import { percent, progressLine, textReport, unscoredLine } from "./report";
import { readSite } from "./sites";
import { summarise } from "./summary";
import { readTools } from "./tools";
import type { TrialOutcome, Trial, Unscored } from "./trial";

async function chooseTrials({ files, filter, limit }: Options) {
  const all: Trial[][] = [];
  for (const file of files) all.push(await (/\.m?[jt]s$/i.test(file) ? readSite(file) : readCases(file)));
  const matching = all.flat().filter(({ id, category }) => filter.test(id) || filter.test(category));
  if (matching.length === 0) throw new Error(`No id or category matches ${String(filter)}.`);
  const chosen = matching.slice(0, limit);
  const trials = chosen.filter(({ unmeetable }) => !unmeetable);
  const unmeetable = chosen.flatMap(({ id, unmeetable: reason }): Unscored[] =>
    reason ? [{ id, reason }] : [],
  );
  if (trials.length === 0) throw new Error(unmeetable.map(unscoredLine).join("\n"));
  return { trials, unmeetable };
}

/** Each job takes the next trial that is waiting. One that dies costs only the trial that it held. */
async function runTrials(
  trials: Trial[],
  jobs: number,
  start: () => Promise<EvalJob>,
  environment: Environment,
) {
  const endings = trials.map(({ id }): TrialOutcome => ({ id, reason: "No job was left to run it." }));
  const waiting = [...trials.entries()];
  let done = 0;

  async function work(starting: EvalJob | Promise<EvalJob>): Promise<void> {
    let job: EvalJob | undefined;
    let next: (typeof waiting)[number] | undefined;
    try {
      job = await starting;
      while ((next = waiting.shift())) {
        const ending = await job.run(next[0]);
        endings[next[0]] = ending;
        environment.tell(progressLine(ending, ++done, trials.length));
      }
    } catch (error) {
      if (next) endings[next[0]] = { id: next[1].id, reason: messageOf(error) };
      environment.tell(messageOf(error));
    } finally {
      job?.stop();
    }
  }

  // The first job downloads and converts the model, and the others find it stored.
  const first = await start();
  await Promise.all([first, ...trials.slice(1, jobs).map(start)].map(work));
  return endings;
}

export async function evaluate(args: string[], environment: Environment): Promise<number> {
  const options = readOptions(args);
  if (!options) {
    environment.print(USAGE);
    return EXIT.done;
  }
  const { model, jobs, min } = options;
  // Every file is read before the model is, so that a bad line costs no wait.
  const { trials, unmeetable } = await chooseTrials(options);
  const extraTools = options.extraTools === undefined ? [] : await readTools(options.extraTools);
  const openHere = () => openJob(trials, extraTools, options, environment);
  if (isForkedJob()) {
    await serve(await openHere());
    return EXIT.done;
  }

  for (const each of unmeetable) environment.tell(unscoredLine(each));
  const endings = await runTrials(trials, jobs, jobs > 1 ? forkJob : openHere, environment);
  const results = endings.filter((ending) => "passed" in ending);
  const unscored = [...unmeetable, ...endings.filter((ending) => "reason" in ending)];
  const summary = summarise(results);
  environment.print(
    options.json
      ? JSON.stringify({ model, summary, results, unscored }, null, 2)
      : textReport(results, unscored, summary),
  );
  if (results.length < trials.length) return EXIT.couldNotRun;
  const accuracy = summary.accuracy ?? 0;
  if (accuracy >= min) return EXIT.done;
  environment.tell(`The accuracy, ${percent(accuracy)}, is below the minimum of ${percent(min)}.`);
  return EXIT.belowMinimum;
}
