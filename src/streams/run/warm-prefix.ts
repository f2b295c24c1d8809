import { endWith, ignoreElements, merge, switchMap, take, type Observable } from "rxjs";
import { readConversation } from "../../agent/conversation";
import type { Settings } from "../../agent/settings";
import { deadline } from "../../shared/operators/deadline";
import type { ProviderPort } from "../provider-port";
import { createPrompter } from "./fit-prompt";
import type { RunPorts } from "./run";
import type { WarmRequest } from "../status/warm";

/** Has the engine read as much of a first prompt as is known before anyone has spoken. */
export function warmPrefix(
  engine: ProviderPort,
  request: WarmRequest,
  settings: Settings,
  report: RunPorts["report"],
): Observable<never> {
  const prompter = createPrompter(request, settings, report);
  const reading$ = prompter.prompt(engine, readConversation([])).pipe(
    switchMap(({ system, tools, lastingTools }) => {
      // Where tools were left out, the rest depend on a message that has not been written yet.
      const listing = prompter.list();
      const offered = new Set(tools.map(({ name }) => name));
      const whole = listing.names.every((name) => offered.has(name) || !listing.get(name));
      const opening = { system, tools: whole ? tools : tools.slice(0, lastingTools), lastingTools };
      return engine.warm(opening).pipe(deadline(settings.stepTimeoutMs));
    }),
    engine.queue,
  );
  // Measuring the prompt may open a session, which the provider frees only when it goes idle.
  return merge(engine.inUse$, reading$.pipe(endWith("read"))).pipe(take(1), ignoreElements());
}
