import { messageOf } from "../../shared/errors";
import type { LocalProvider } from "../../types/provider";
import type { ToolDescriptor } from "../../types/widget";
import { tellProgress, type Environment } from "../command";
import type { EvalJob } from "./jobs";
import type { Options } from "./options";
import type { TrialOutcome, TrialOptions, Trial } from "./trial";

async function prepare(provider: LocalProvider, model: string, environment: Environment): Promise<void> {
  const availability = await provider.availability();
  if (availability.state === "unavailable") throw new Error(availability.reason);
  const isNew = availability.state === "needs-download" && !availability.cached;
  environment.tell(`${isNew ? "Preparing" : "Loading"} ${model}`);
  await provider.prepare(isNew ? tellProgress(environment) : () => undefined);
}

async function runTrial(trial: Trial, setting: TrialOptions): Promise<TrialOutcome> {
  const { id, kind, category, say, expected } = trial;
  const start = performance.now();
  try {
    const score = await trial.run(setting);
    return { id, kind, category, say, expected, ...score, ms: Math.round(performance.now() - start) };
  } catch (error) {
    return { id, reason: `It could not be run: ${messageOf(error)}` };
  }
}

/** Loads the model in this process. */
export async function openJob(
  trials: readonly Trial[],
  extraTools: readonly ToolDescriptor[],
  { model, maxInputTokens, threads, maxTools, wholeReplies }: Options,
  environment: Environment,
): Promise<EvalJob> {
  const provider = environment.createProvider({ model, maxInputTokens, threads });
  const notices = provider.diagnostics$?.subscribe({
    next(event) {
      if (event.type === "fallback") environment.tell(`Running without ${event.from}: ${event.reason}`);
    },
    error: (error: unknown) => environment.tell(messageOf(error)),
  });
  function stop() {
    notices?.unsubscribe();
    provider.dispose?.();
  }
  try {
    await prepare(provider, model, environment);
  } catch (error) {
    stop();
    throw error;
  }
  return {
    run: (at) => runTrial(trials[at] as Trial, { provider, extraTools, maxTools, wholeReplies }),
    stop,
  };
}
