import { catchError, concat, concatMap, defer, from, map, of, switchMap, tap, type Observable } from "rxjs";
import { withStep, type Conversation, type Step } from "../../agent/conversation";
import { toOutput } from "../../agent/results/tool-output";
import { errorText, outcomeOf, thrownText, type Outcome } from "../../agent/results/outcome";
import type { Settings } from "../../agent/settings";
import type { AgentStreamPart, ToolCall, ToolOutput } from "../../types/widget";
import type { Checker } from "./check-call";
import type { Prompter } from "./fit-prompt";
import { emitTrace } from "./trace";

type Answer = Extract<AgentStreamPart, { type: "tool-result" | "tool-error" }>;

export interface Page {
  /** Emits once the reader has taken every part so far, and wants another. */
  readonly demand$: Observable<unknown>;
  call(call: ToolCall): Observable<ToolOutput | undefined>;
}

type Caller = Page & Pick<Prompter, "known"> & { readonly settings: Settings };

function run(page: Caller, { id, name, input }: ToolCall): Observable<Answer> {
  const tool = page.known.get(name);
  return page.call({ id, name, input: structuredClone(input) }).pipe(
    map((returned): Answer => {
      const output = toOutput(returned, tool, input);
      return output.isError
        ? { type: "tool-error", id, error: errorText(output) }
        : { type: "tool-result", id, output };
    }),
    catchError((cause: unknown) => of({ type: "tool-error", id, error: thrownText(cause) } as const)),
  );
}

/** Runs a step's calls one at a time, each behind the gate, then emits what `next` makes of the outcome. */
export function runCalls<T>(
  page: Caller,
  check: Checker,
  before: Conversation,
  { step, calls, ...said }: Omit<Step, "calls"> & { step: number; calls: readonly ToolCall[] },
  next: (after: Conversation) => T,
): Observable<Answer | T> {
  const outcomes: Outcome[] = [];
  const soFar = () => withStep(before, { ...said, calls: outcomes });

  function answer(call: ToolCall): Observable<Answer> {
    const began = performance.now();
    function record(part: Answer, isRefused: boolean): void {
      const isDone = part.type === "tool-result";
      const state = isDone ? "done" : "error";
      const answered = outcomeOf({ ...call, ...part, type: "tool", state }, before.current.typed);
      outcomes.push(answered);
      const outcome = isRefused ? "refused" : isDone ? "done" : "failed";
      const ms = performance.now() - began;
      emitTrace(page.settings, { type: "call", step, ...call, outcome, result: answered.result, ms });
    }
    return check({ name: call.name, arguments: call.input }, soFar()).pipe(
      switchMap((error) => {
        const answer$: Observable<Answer> = error
          ? of({ type: "tool-error", id: call.id, error } as const)
          : run(page, call);
        return answer$.pipe(tap((part) => record(part, Boolean(error))));
      }),
    );
  }

  return concat(
    from(calls).pipe(concatMap((call) => page.demand$.pipe(switchMap(() => answer(call))))),
    defer(() => of(next(soFar()))),
  );
}
