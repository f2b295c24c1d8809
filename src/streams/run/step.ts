import {
  catchError,
  concat,
  concatMap,
  filter,
  of,
  switchMap,
  type Observable,
  type ObservableInput,
} from "rxjs";
import { closingLines, mayStream } from "../../agent/replies/fallback-replies";
import { openFailuresOf } from "../../agent/replies/unresolved-failures";
import { TooLong } from "../../shared/errors";
import { newId } from "../../shared/id";
import type { ProviderPort } from "../provider-port";
import { runCalls } from "./calls";
import { createChecker } from "./check-call";
import { partEvents, type Position, type RunEvent } from "./events";
import { fitPrompt } from "./fit-prompt";
import { generate } from "./generate";
import { delayStepStart } from "./delay-step-start";
import { parseGeneration, type OutputEvent, type ParsedGeneration } from "./parse-generation";
import { messageStart, worded } from "./parts";
import type { RunContext } from "./context";

/** The prose that may be shown, and then the whole output, unless the provider breaks first. */
function askModel(
  { planner, settings, providers }: RunContext,
  port: ProviderPort,
  { conversation, stepsTaken }: Position,
): Observable<OutputEvent | { readonly type: "broke" }> {
  return fitPrompt(planner, port, conversation, settings.stepTimeoutMs).pipe(
    switchMap((prompt) => {
      // After a failed call the model's prose is held back, since it may claim that the call worked.
      const showsProse = mayStream(openFailuresOf(conversation.current, planner.knownTools));
      return generate(port, prompt, settings, { step: stepsTaken + 1, purpose: "step" }).pipe(
        parseGeneration(),
        filter(({ type }) => showsProse || type !== "prose"),
      );
    }),
    port.queue,
    catchError((error: unknown) => {
      if (!(error instanceof TooLong)) providers.recheck?.();
      if (port.provider.broken) return of({ type: "broke" } as const);
      throw error;
    }),
  );
}

/** One generation and its calls, as parts, and then the transition that they lead to. */
export function takeStep(run: RunContext, port: ProviderPort, position: Position): Observable<RunEvent> {
  const { conversation, stepsTaken } = position;
  const step = stepsTaken + 1;
  const messageId = newId("message");

  const say = (delta: string) => (delta ? partEvents({ type: "text-delta", messageId, delta }) : []);
  const finish = ({ usage, model }: Partial<ParsedGeneration> = {}) =>
    partEvents({ type: "step-finish", step, ...(usage && { usage }), ...(model && { model }) });

  function reply(output: ParsedGeneration, hasSpoken: boolean): RunEvent[] {
    const closing = worded(closingLines(output, conversation.current, run.planner.knownTools), run.settings);
    return [
      ...say(closing && hasSpoken ? `\n\n${closing}` : closing),
      ...finish(output),
      { type: "replied" },
    ];
  }

  function act(output: ParsedGeneration): Observable<RunEvent> {
    const calls = output.calls.map(({ name, arguments: input }) => ({ id: newId("call"), name, input }));
    const planned = { step, calls, text: output.text, garbled: output.garbled || output.truncated };
    return concat(
      partEvents(...calls.map((call) => ({ type: "tool-call" as const, messageId, ...call }))),
      finish(output),
      runCalls(run, createChecker(run, port, step, output), conversation, planned),
    );
  }

  /** A step that showed nothing does not count, so the next provider takes it again. */
  const handOver = (hasSpoken: boolean): RunEvent[] => [
    ...(hasSpoken ? finish() : []),
    {
      type: "next-step",
      position: { conversation, stepsTaken: hasSpoken ? step : stepsTaken, broken: port },
    },
  ];

  return askModel(run, port, position).pipe(
    concatMap((event, proseCount): ObservableInput<RunEvent> => {
      switch (event.type) {
        case "prose":
          return say(event.text);
        case "parsed":
          return event.output.calls.length > 0 ? act(event.output) : reply(event.output, proseCount > 0);
        case "broke":
          return handOver(proseCount > 0);
      }
    }),
    delayStepStart(step, messageStart(messageId, port.provider)),
  );
}
