import { forkJoin, lastValueFrom, map } from "rxjs";
import { RUN_OPTIONS, settingsOf } from "./agent/settings";
import type { RunOptions } from "./types/options";
import { checkNames } from "./shared/options";
import { defaultProviders } from "./defaults";
import { availabilityOf } from "./streams/status/detection";
import { portOf } from "./streams/provider-port";
import { iterate } from "./shared/operators/iterate";
import { loop$ } from "./streams/run/lazy-loop";
import { inputsOf, runAgent } from "./streams/run/run";
import { fixedProvider } from "./streams/provider-source";
import type { LocalProvider, ProviderAvailability } from "./types/provider";
import type { AgentRunRequest, AgentStreamPart } from "./types/widget";

/** Answers one message on one provider, with no status and no fallback. A stored model is loaded first. */
export function runLocalAgent(
  provider: LocalProvider,
  request: AgentRunRequest,
  options: RunOptions = {},
): AsyncIterable<AgentStreamPart> {
  // Wrong options throw here, as they do for an adapter.
  checkNames("runLocalAgent", options, [...RUN_OPTIONS, "maxTools", "today"]);
  settingsOf(options);
  const providers = fixedProvider(portOf(provider));
  return iterate((demand$) =>
    runAgent(request, options, { ...inputsOf(request), loop$, providers, demand$ }),
  );
}

/** Asks each provider whether it can run here. Nothing is downloaded or loaded. */
export function detectLocalProviders(
  providers: readonly LocalProvider[] = defaultProviders(),
): Promise<{ id: string; availability: ProviderAvailability }[]> {
  const answers = providers.map((provider) =>
    availabilityOf(portOf(provider)).pipe(map((availability) => ({ id: provider.id, availability }))),
  );
  return lastValueFrom(forkJoin(answers), { defaultValue: [] });
}
