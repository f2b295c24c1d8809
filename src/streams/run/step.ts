import { catchError, concat, concatMap, EMPTY, from, of, switchMap, type Observable } from "rxjs";
import { newId } from "../../shared/id";
import { openFailuresOf } from "../../agent/replies/open-failures";
import { TooLong } from "../../shared/errors";
import type { Conversation } from "../../agent/conversation";
import { closingLines, mayStream } from "../../agent/replies/fallback-replies";
import type { Settings } from "../../agent/settings";
import type { AgentStreamPart } from "../../types/widget";
import { runCalls, type Page } from "./calls";
import { createChecker } from "./check-call";
import type { ProviderPort } from "../provider-port";
import { worded } from "./parts";
import type { Prompter } from "./fit-prompt";
import { parseGeneration, type ParsedGeneration } from "./parse-generation";
import type { ProviderSource } from "../provider-source";
import { generateTraced } from "./trace";

/** Where a run stands between two steps. */
export interface Position {
  readonly type: "position";
  readonly conversation: Conversation;
  readonly stepsTaken: number;
  readonly answered?: boolean;
  /** The engine that broke on the last try. */
  readonly dropped?: ProviderPort;
}

export interface RunContext extends Page, Prompter {
  readonly settings: Settings;
  readonly providers: ProviderSource;
}

const BROKE = Symbol();

function generate(
  context: RunContext,
  engine: ProviderPort,
  conversation: Conversation,
  step: number,
): Observable<string | ParsedGeneration | typeof BROKE> {
  return context.prompt(engine, conversation).pipe(
    switchMap((prompt) => generateTraced(engine, prompt, context.settings, { step, purpose: "step" })),
    parseGeneration(),
    engine.queue,
    catchError((error: unknown) => {
      if (!(error instanceof TooLong)) context.providers.recheck?.();
      if (engine.provider.broken) return of(BROKE);
      throw error;
    }),
  );
}

/** One generation and its calls, as parts, and then the position that they lead to. */
export function takeStep(
  context: RunContext,
  engine: ProviderPort,
  { conversation, stepsTaken }: Position,
): Observable<AgentStreamPart | Position> {
  const step = stepsTaken + 1;
  const messageId = newId("message");
  const here: Position = { type: "position", conversation, stepsTaken: step };
  const { current } = conversation;
  // After a failed call the model's prose is held back. The tools are known only once the prompt has been built.
  let streams: boolean | undefined;
  const isStreaming = () => (streams ??= mayStream(openFailuresOf(current, context.known)));
  let opened = false;

  /** Holds back the step's opening until there is something to put in it. */
  function inMessage(parts: AgentStreamPart[]): AgentStreamPart[] {
    if (opened) return parts;
    opened = true;
    return [{ type: "step-start", step }, { type: "message-start", messageId }, ...parts];
  }

  const say = (delta: string): AgentStreamPart[] => (delta ? [{ type: "text-delta", messageId, delta }] : []);

  function conclude(reply: ParsedGeneration): Observable<AgentStreamPart | Position> {
    const { text, usage, model } = reply;
    const finish: AgentStreamPart = {
      type: "step-finish",
      step,
      ...(usage && { usage }),
      ...(model && { model }),
    };
    if (reply.calls.length === 0) {
      const closing = worded(closingLines(reply, current, context.known), context.settings);
      const words = closing && text && isStreaming() ? `\n\n${closing}` : closing;
      return of(...inMessage([...say(words), finish]), { ...here, answered: true });
    }
    const calls = reply.calls.map(({ name, arguments: input }) => ({ id: newId("call"), name, input }));
    const announced = calls.map((call) => ({ type: "tool-call" as const, messageId, ...call }));
    const checker = createChecker(context, engine, step, reply);
    const garbled = reply.garbled || reply.truncated;
    // Prose that was held back is dropped, since it may claim that the failed call worked.
    return concat(
      inMessage([...announced, finish]),
      runCalls(context, checker, conversation, { step, text, calls, garbled }, (after) => ({
        ...here,
        conversation: after,
      })),
    );
  }

  const handOver = (): Observable<AgentStreamPart | Position> =>
    opened
      ? of({ type: "step-finish", step } as const, { ...here, dropped: engine })
      : of({ ...here, stepsTaken, dropped: engine });

  return generate(context, engine, conversation, step).pipe(
    concatMap((event) => {
      if (event === BROKE) return handOver();
      if (typeof event !== "string") return conclude(event);
      return isStreaming() ? from(inMessage(say(event))) : EMPTY;
    }),
  );
}
