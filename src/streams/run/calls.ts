import { catchError, concat, concatMap, defer, from, map, of, switchMap, tap, type Observable } from "rxjs";
import { withStep, type Conversation, type Step } from "../../agent/conversation";
import { errorText, outcomeOf, thrownText, type Outcome } from "../../agent/results/outcome";
import { toOutput } from "../../agent/results/tool-output";
import type { AgentStreamPart, ToolCall } from "../../types/widget";
import type { Checker } from "./check-call";
import type { RunEvent } from "./events";
import type { RunContext } from "./context";
import { emitTrace } from "./trace";

type ResultPart = Extract<AgentStreamPart, { type: "tool-result" | "tool-error" }>;

/** A step whose calls have yet to run. */
interface PlannedStep extends Omit<Step, "calls"> {
  readonly step: number;
  readonly calls: readonly ToolCall[];
}

const errorPart = (id: string, error: string): ResultPart => ({ type: "tool-error", id, error });

function callTool(run: RunContext, { id, name, input }: ToolCall): Observable<ResultPart> {
  const tool = run.planner.knownTools.get(name);
  return run.call({ id, name, input: structuredClone(input) }).pipe(
    map((returned) => toOutput(returned, tool, input)),
    map((output): ResultPart =>
      output.isError ? errorPart(id, errorText(output)) : { type: "tool-result", id, output },
    ),
    catchError((cause: unknown) => of(errorPart(id, thrownText(cause)))),
  );
}

/** Runs a step's calls one at a time, each on the reader's demand. Emits their results, then the conversation with them. */
export function runCalls(
  run: RunContext,
  check: Checker,
  before: Conversation,
  { step, calls, ...said }: PlannedStep,
): Observable<RunEvent> {
  return defer(() => {
    const outcomes: Outcome[] = [];
    const soFar = () => withStep(before, { ...said, calls: outcomes });

    function answer(call: ToolCall): Observable<ResultPart> {
      const began = performance.now();
      function record(part: ResultPart, outcome: "refused" | "done" | "failed"): void {
        const state = outcome === "done" ? "done" : "error";
        const answered = outcomeOf({ ...call, ...part, type: "tool", state }, before.current.typed);
        outcomes.push(answered);
        const ms = performance.now() - began;
        emitTrace(run.settings, { type: "call", step, ...call, outcome, result: answered.result, ms });
      }
      return check({ name: call.name, arguments: call.input }, soFar()).pipe(
        switchMap((refusal) =>
          (refusal ? of(errorPart(call.id, refusal)) : callTool(run, call)).pipe(
            tap((part) =>
              record(part, refusal ? "refused" : part.type === "tool-result" ? "done" : "failed"),
            ),
          ),
        ),
      );
    }

    const results$ = from(calls).pipe(
      concatMap((call) => run.demand$.pipe(switchMap(() => answer(call)))),
      map((part): RunEvent => ({ type: "part", part })),
    );
    const done$ = defer((): RunEvent[] => [
      { type: "next-step", position: { conversation: soFar(), stepsTaken: step } },
    ]);
    return concat(results$, done$).pipe(
      catchError((cause: unknown): RunEvent[] => [{ type: "failed", conversation: soFar(), cause }]),
    );
  });
}
