import {
  catchError,
  concat,
  EMPTY,
  expand,
  mergeMap,
  of,
  switchMap,
  throwError,
  type Observable,
  type ObservableInput,
} from "rxjs";
import { readConversation, type Conversation } from "../../agent/conversation";
import { createPromptPlanner } from "../../agent/prompt/planner";
import { correctionLines, outOfStepsLines, type Lines } from "../../agent/replies/fallback-replies";
import type { Settings } from "../../agent/settings";
import { newId } from "../../shared/id";
import type { AgentStreamPart } from "../../types/widget";
import { partEvents, type Position, type RunEvent } from "./events";
import { untilRunEnds, worded } from "./parts";
import type { RunContext, RunInputs, RunRequest } from "./context";
import { takeStep } from "./step";

const finish = (reason: "stop" | "max-steps") => partEvents({ type: "finish", reason });

const failedAt = ({ conversation }: Position) =>
  catchError<RunEvent, Observable<RunEvent>>((cause: unknown) => of({ type: "failed", conversation, cause }));

/** A message in the library's own words. No model wrote it, so it belongs to no step. */
function say({ settings }: RunContext, lines: Lines): RunEvent[] {
  if (lines.length === 0) return [];
  const messageId = newId("message");
  const delta = worded(lines, settings);
  return partEvents({ type: "message-start", messageId }, { type: "text-delta", messageId, delta });
}

const corrections = ({ planner }: RunContext, { current }: Conversation) =>
  correctionLines(current, planner.knownTools);

/** Gets a provider for the next step, or ends the run for want of steps or of a provider. */
function acquire(run: RunContext, position: Position): Observable<RunEvent> {
  const { conversation, stepsTaken, broken } = position;
  if (stepsTaken >= run.settings.maxSteps && !broken)
    return of(
      ...say(run, outOfStepsLines(conversation.current, run.planner.knownTools)),
      ...finish("max-steps"),
    );
  return run.providers.acquire(broken).pipe(
    switchMap((acquired): RunEvent[] =>
      acquired.type === "port"
        ? [{ type: "acquired", port: acquired.port, position }]
        : [...say(run, [...corrections(run, conversation), acquired.reply]), ...finish("stop")],
    ),
    failedAt(position),
  );
}

/** What follows from each event: the whole loop, as a table. */
function next(run: RunContext, event: RunEvent): ObservableInput<RunEvent> {
  switch (event.type) {
    case "next-step":
      return run.demand$.pipe(switchMap(() => acquire(run, event.position)));
    case "acquired":
      return takeStep(run, event.port, event.position).pipe(failedAt(event.position));
    case "replied":
      return run.demand$.pipe(switchMap(() => finish("stop")));
    case "failed":
      return concat(
        say(run, corrections(run, event.conversation)),
        throwError(() => event.cause as Error),
      );
    case "part":
      return EMPTY;
  }
}

/** Takes one step after another, and completes with its `finish`. */
export function takeSteps(
  request: RunRequest,
  settings: Settings,
  inputs: RunInputs,
): Observable<AgentStreamPart> {
  const run = { ...inputs, settings, planner: createPromptPlanner(request, settings, inputs.report) };
  const position = { conversation: readConversation(request.messages), stepsTaken: 0 };
  return of<[RunEvent]>({ type: "next-step", position }).pipe(
    expand((event) => next(run, event)),
    // A provider stays in use to the end of the run, or it would free its session between two steps.
    mergeMap((event) =>
      event.type === "part" ? of(event.part) : event.type === "acquired" ? event.port.inUse$ : EMPTY,
    ),
    untilRunEnds,
  );
}
