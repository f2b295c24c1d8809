import { switchMap, using, type Observable } from "rxjs";
import { readConversation } from "../../agent/conversation";
import { createPromptPlanner, openingOf } from "../../agent/prompt/planner";
import type { Settings } from "../../agent/settings";
import type { AgentRunRequest } from "../../types/widget";
import type { ProviderPort } from "../provider-port";
import { fitPrompt } from "./fit-prompt";
import type { RunInputs } from "./context";
import { stepLimit } from "./step-limit";

/** Has the provider prefill as much of a first prompt as is known before anyone has spoken. */
export function warmPrefix(
  port: ProviderPort,
  request: Pick<AgentRunRequest, "tools" | "agent">,
  settings: Settings,
  report: RunInputs["report"],
): Observable<never> {
  const planner = createPromptPlanner(request, settings, report);
  const { stepTimeoutMs } = settings;
  const prefill$ = fitPrompt(planner, port, readConversation([]), stepTimeoutMs).pipe(
    switchMap((prompt) =>
      port.warm(openingOf(prompt, planner.readTools())).pipe(stepLimit<never>(stepTimeoutMs)),
    ),
    port.queue,
  );
  // Measuring the prompt may open a session, which the provider frees only when it goes idle.
  return using(
    () => port.inUse$.subscribe(),
    () => prefill$,
  );
}
