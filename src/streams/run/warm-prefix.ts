import { NEVER, switchMap, takeUntil, using, type Observable } from "rxjs";
import { readConversation } from "../../agent/conversation";
import { createPromptPlanner, openingOf } from "../../agent/prompt/planner";
import type { Settings } from "../../agent/settings";
import type { WarmRequest } from "../../types/adapter";
import type { AgentMessage } from "../../types/widget";
import type { ProviderPort } from "../provider-port";
import { fitPrompt } from "./fit-prompt";
import type { RunInputs } from "./context";
import { stepLimit } from "./step-limit";

const NEXT_MESSAGE: AgentMessage = { id: "", role: "user", parts: [] };

/** Has the provider prefill as much of the next prompt as is known before the person writes. */
export function warmPrefix(
  port: ProviderPort,
  request: WarmRequest,
  settings: Settings,
  report: RunInputs["report"],
): Observable<never> {
  const planner = createPromptPlanner(request, settings, report);
  const { stepTimeoutMs } = settings;
  const { provider } = port;
  // A chat leaves the device only when the person sends a message.
  const history =
    provider.onDevice && provider.warm && request.messages?.length ? request.messages : undefined;
  const conversation = readConversation(history ? [...history, NEXT_MESSAGE] : []);
  const prefill$ = fitPrompt(planner, port, conversation, stepTimeoutMs).pipe(
    switchMap((prompt) =>
      port.warm(openingOf(prompt, planner.readTools())).pipe(stepLimit<never>(stepTimeoutMs)),
    ),
    port.queue,
    // Whoever comes next may need another history. What was read so far stays in the cache.
    takeUntil(history ? port.contended$ : NEVER),
  );
  // Measuring the prompt may open a session, which the provider frees only when it goes idle.
  return using(
    () => port.inUse$.subscribe(),
    () => prefill$,
  );
}
