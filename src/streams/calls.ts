import { catchError, concat, concatMap, defer, from, map, of, switchMap, tap, type Observable } from "rxjs";
import { messageOf } from "../agent/errors";
import { withStep, type Conversation } from "../agent/history";
import { ERROR_CODE, errorText, outcomeOf, type Outcome } from "../agent/results";
import type { Listing } from "../agent/tools";
import type { AgentStreamPart, ToolCall, ToolOutput } from "../types/widget";
import type { Checker } from "./checker";

type Answer = Extract<AgentStreamPart, { type: "tool-result" | "tool-error" }>;

export interface Page {
  /** Emits once the reader has taken every part so far, and wants another. */
  readonly gate$: Observable<unknown>;
  list(): Listing;
  call(call: ToolCall): Observable<ToolOutput | undefined>;
}

function run(page: Page, { id, name, input }: ToolCall): Observable<Answer> {
  return page.call({ id, name, input: structuredClone(input) }).pipe(
    map((output): Answer =>
      output?.isError
        ? { type: "tool-error", id, error: errorText(output) }
        : { type: "tool-result", id, output: output ?? { content: [] } },
    ),
    catchError((cause: unknown) => {
      // A tool that throws may have got halfway.
      const message = messageOf(cause);
      const error = ERROR_CODE.test(message) ? message : `Error [unknown]: ${message}`;
      return of({ type: "tool-error", id, error } as const);
    }),
  );
}

/** Runs a step's calls one at a time, each behind the gate, then emits what `next` makes of the outcome. */
export function runCalls<T>(
  page: Page,
  check: Checker,
  before: Conversation,
  { text, calls }: { text: string; calls: readonly ToolCall[] },
  next: (after: Conversation) => T,
): Observable<Answer | T> {
  const outcomes: Outcome[] = [];
  const soFar = () => withStep(before, { text, calls: outcomes });
  const answers$ = from(calls).pipe(
    concatMap((call) =>
      page.gate$.pipe(
        // The tools are read again, since the call before this one may have changed the page.
        switchMap(() => check({ name: call.name, arguments: call.input }, () => page.list(), soFar())),
        switchMap((error) =>
          error ? of({ type: "tool-error", id: call.id, error } as const) : run(page, call),
        ),
        tap((part) => {
          const state = part.type === "tool-result" ? "done" : "error";
          outcomes.push(outcomeOf({ ...call, ...part, type: "tool", state }, before.current.typed));
        }),
      ),
    ),
  );
  return concat(
    answers$,
    defer(() => of(next(soFar()))),
  );
}
