import {
  catchError,
  concat,
  defer,
  EMPTY,
  expand,
  filter,
  from,
  merge,
  of,
  switchMap,
  takeUntil,
  takeWhile,
  type Observable,
} from "rxjs";
import { messageOf, TooLong } from "../agent/errors";
import { readConversation } from "../agent/history";
import { settingsOf, type RunOptions } from "../agent/settings";
import { outOfStepsReply } from "../agent/wording";
import type { Diagnostic } from "../types/diagnostic";
import type { AgentRunRequest, AgentStreamPart } from "../types/widget";
import type { Page } from "./calls";
import { createPrompter } from "./prompt";
import { aborted } from "./signals";
import { newId, takeStep, type Position, type RunContext } from "./step";
import { NoFallback, type Supply } from "./supply";

export interface RunPorts extends Pick<Page, "gate$" | "call"> {
  readonly supply: Supply;
  /** Emitting ends the run as aborted. */
  readonly stop$: Observable<unknown>;
  readonly report?: (diagnostic: Diagnostic) => void;
}

/** The ports that a request itself provides. */
export const portsOf = (request: AgentRunRequest): Pick<RunPorts, "call" | "stop$"> => ({
  call: (call) => defer(async () => request.callTool(call)),
  stop$: defer(() => aborted(request.signal)),
});

/** Ends a run in the library's own words. No model wrote them, so they belong to no step. */
function sayAndFinish(delta: string, reason: "stop" | "max-steps"): AgentStreamPart[] {
  const messageId = newId("message");
  return [
    { type: "message-start", messageId },
    { type: "text-delta", messageId, delta },
    { type: "finish", reason },
  ];
}

function ending(error: unknown): AgentStreamPart[] {
  if (error instanceof NoFallback) return sayAndFinish(error.message, "stop");
  return [
    { type: "error", error: messageOf(error), ...(error instanceof TooLong && { code: "bad_request" }) },
  ];
}

function advance(context: RunContext, position: Position): Observable<AgentStreamPart | Position> {
  const { answered, dropped, stepsTaken, conversation } = position;
  if (answered) return of({ type: "finish", reason: "stop" });
  if (stepsTaken >= context.settings.maxSteps && !dropped) {
    return from(sayAndFinish(outOfStepsReply(conversation.current), "max-steps"));
  }
  return context.supply
    .acquire(dropped)
    .pipe(switchMap((engine) => merge(engine.inUse$, takeStep(context, engine, position))));
}

/** The agent loop. It never errors, and its last part is its only `finish` or `error`. */
export function runAgent(
  request: Pick<AgentRunRequest, "messages" | "tools" | "agent">,
  options: RunOptions,
  ports: RunPorts,
): Observable<AgentStreamPart> {
  const steps$ = defer(() => {
    const settings = settingsOf(options, request.agent);
    const context = { ...ports, ...createPrompter(request, settings, ports.report), settings };
    const conversation = readConversation(request.messages);
    return of<[AgentStreamPart | Position]>({ type: "position", conversation, stepsTaken: 0 }).pipe(
      expand((event) =>
        event.type === "position" ? ports.gate$.pipe(switchMap(() => advance(context, event))) : EMPTY,
      ),
    );
  });
  const parts$ = steps$.pipe(
    filter((event) => event.type !== "position"),
    catchError(ending),
    takeUntil(ports.stop$),
  );
  return concat(parts$, of({ type: "finish", reason: "aborted" } as const)).pipe(takeWhile(isMidRun, true));
}

export const isMidRun = ({ type }: AgentStreamPart): boolean => type !== "finish" && type !== "error";
