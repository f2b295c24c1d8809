import { EMPTY, expand, filter, from, merge, of, switchMap, type Observable } from "rxjs";
import { readConversation } from "../../agent/conversation";
import { outOfStepsLines } from "../../agent/replies/fallback-replies";
import type { Settings } from "../../agent/settings";
import type { AgentStreamPart } from "../../types/widget";
import { sayAndFinish, worded } from "./parts";
import { createPrompter } from "./fit-prompt";
import type { RunPorts, RunRequest } from "./run";
import { takeStep, type Position, type RunContext } from "./step";

function advance(context: RunContext, position: Position): Observable<AgentStreamPart | Position> {
  const { answered, dropped, stepsTaken, conversation } = position;
  if (answered) return of({ type: "finish", reason: "stop" });
  if (stepsTaken >= context.settings.maxSteps && !dropped) {
    const lines = outOfStepsLines(conversation.current, context.known);
    return from(sayAndFinish(worded(lines, context.settings), "max-steps"));
  }
  return context.providers
    .acquire(dropped)
    .pipe(
      switchMap((acquired) =>
        acquired.type === "port"
          ? merge(acquired.port.inUse$, takeStep(context, acquired.port, position))
          : sayAndFinish(worded([acquired.reply], context.settings), "stop"),
      ),
    );
}

/** Takes one step after another, each behind the gate, up to a `finish`. */
export function takeSteps(
  request: RunRequest,
  settings: Settings,
  ports: RunPorts,
): Observable<AgentStreamPart> {
  const context = { ...ports, ...createPrompter(request, settings, ports.report), settings };
  const conversation = readConversation(request.messages);
  return of<[AgentStreamPart | Position]>({ type: "position", conversation, stepsTaken: 0 }).pipe(
    expand((event) =>
      event.type === "position" ? ports.demand$.pipe(switchMap(() => advance(context, event))) : EMPTY,
    ),
    filter((event) => event.type !== "position"),
  );
}
