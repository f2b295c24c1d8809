import { messageOf } from "../../agent/errors";
import type { LocalProvider } from "../../types/provider";
import { EXIT, tellProgress, type Environment } from "../command";
import { readCases } from "./cases";
import { readOptions, USAGE } from "./options";
import { percent, progressLine, textReport } from "./report";
import { readSite } from "./sites";
import { summarise } from "./summary";
import { readTools } from "./tools";
import type { Result, Setting, Trial } from "./trial";

async function chooseTrials(files: string[], filter: RegExp, limit?: number): Promise<Trial[]> {
  const all: Trial[][] = [];
  for (const file of files) all.push(await (/\.m?[jt]s$/i.test(file) ? readSite(file) : readCases(file)));
  const chosen = all.flat().filter(({ id, category }) => filter.test(id) || filter.test(category));
  if (chosen.length === 0) throw new Error(`No id or category matches ${String(filter)}.`);
  return chosen.slice(0, limit);
}

async function prepare(provider: LocalProvider, model: string, environment: Environment): Promise<void> {
  const availability = await provider.availability();
  if (availability.state === "unavailable") throw new Error(availability.reason);
  const isNew = availability.state === "needs-download" && !availability.cached;
  environment.tell(`${isNew ? "Preparing" : "Loading"} ${model}`);
  await provider.prepare(isNew ? tellProgress(environment) : () => undefined);
}

async function runTrials(trials: Trial[], setting: Setting, environment: Environment): Promise<Result[]> {
  const results: Result[] = [];
  for (const trial of trials) {
    const { id, kind, category, say, expected } = trial;
    const start = performance.now();
    const verdict = await trial.run(setting).catch((cause: unknown) => {
      throw new Error(`${id} could not be run: ${messageOf(cause)}`, { cause });
    });
    const result = {
      id,
      kind,
      category,
      say,
      expected,
      ...verdict,
      ms: Math.round(performance.now() - start),
    };
    environment.tell(progressLine(result, results.push(result), trials.length));
  }
  return results;
}

export async function evaluate(args: string[], environment: Environment): Promise<number> {
  const options = readOptions(args);
  if (!options) {
    environment.print(USAGE);
    return EXIT.done;
  }
  const { model, maxInputTokens, threads, maxTools, wholeReplies, min } = options;
  // Every file is read before the model is, so that a bad line costs no wait.
  const trials = await chooseTrials(options.files, options.filter, options.limit);
  const extraTools = options.extraTools === undefined ? [] : await readTools(options.extraTools);

  const provider = environment.createProvider({ model, maxInputTokens, threads });
  const notices = provider.diagnostics$?.subscribe({
    next(event) {
      if (event.type === "fallback") environment.tell(`Running without ${event.from}: ${event.reason}`);
    },
    error: (error: unknown) => environment.tell(messageOf(error)),
  });
  try {
    await prepare(provider, model, environment);
    const results = await runTrials(trials, { provider, extraTools, maxTools, wholeReplies }, environment);
    const summary = summarise(results);
    environment.print(
      options.json ? JSON.stringify({ model, summary, results }, null, 2) : textReport(results, summary),
    );
    const accuracy = summary.accuracy ?? 0;
    if (accuracy >= min) return EXIT.done;
    environment.tell(`The accuracy, ${percent(accuracy)}, is below the minimum of ${percent(min)}.`);
    return EXIT.belowMinimum;
  } finally {
    notices?.unsubscribe();
    provider.dispose?.();
  }
}
