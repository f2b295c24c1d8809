import { catchError, defer, EMPTY, switchMap, type Observable } from "rxjs";
import { messageOf } from "../agent/errors";
import { readConversation } from "../agent/history";
import { settingsOf, type RunOptions } from "../agent/settings";
import type { AgentRunRequest } from "../types/widget";
import { deadline } from "./deadline";
import type { Engine } from "./engine";
import { createPrompter } from "./prompt";
import type { RunPorts } from "./run";

export type WarmRequest = Pick<AgentRunRequest, "tools" | "agent">;

/** Loads a stored model and has it read the opening of a first prompt. It only saves time, so it may fail quietly. */
export function warm(
  request: WarmRequest,
  options: RunOptions,
  { supply, report }: Pick<RunPorts, "supply" | "report">,
): Observable<never> {
  return defer(() => {
    const settings = settingsOf(options, request.agent);
    const prompter = createPrompter(request, settings, report);

    const readOpening = (engine: Engine) =>
      prompter.prompt(engine, readConversation([])).pipe(
        switchMap(({ system, tools, lastingTools }) => {
          // Where tools were left out, the rest depend on a message that has not been written yet.
          const listing = prompter.list();
          const offered = new Set(tools.map(({ name }) => name));
          const whole = listing.names.every((name) => offered.has(name) || !listing.get(name));
          const opening = { system, tools: whole ? tools : tools.slice(0, lastingTools), lastingTools };
          return engine.warm(opening).pipe(deadline(settings.stepTimeoutMs));
        }),
        engine.queue,
        catchError((cause: unknown) => {
          supply.recheck?.();
          report?.({ type: "fallback", from: "warm", reason: messageOf(cause) });
          return EMPTY;
        }),
      );

    return supply.acquire().pipe(
      catchError(() => EMPTY),
      switchMap(readOpening),
    );
  });
}
