import { catchError, concat, defer, of, switchMap, takeUntil, type Observable } from "rxjs";
import { messageOf, TooLong } from "../../shared/errors";
import { settingsOf } from "../../agent/settings";
import type { RunOptions } from "../../types/options";
import { ENGLISH, WordedError } from "../../shared/wording";
import type { AgentRunRequest, AgentStreamPart } from "../../types/widget";
import type { Loop } from "./lazy-loop";
import { untilRunEnds, worded } from "./parts";
import { aborted } from "../../shared/operators/abort";
import type { RunInputs, RunRequest } from "./context";

/** The inputs that a request itself provides. */
export const inputsOf = (request: AgentRunRequest): Pick<RunInputs, "call" | "stop$"> => ({
  call: (call) => defer(async () => request.callTool(call)),
  stop$: defer(() => aborted(request.signal)),
});

function errorPart(cause: unknown, options: RunOptions): AgentStreamPart {
  const message = cause instanceof WordedError ? cause.sentence : messageOf(cause);
  const error = worded([message === ENGLISH["run.no-reason"] ? { code: "run.no-reason" } : message], options);
  return { type: "error", error, ...(cause instanceof TooLong && { code: "bad_request" }) };
}

/** A run. It never errors, and its last part is its only `finish` or `error`, even if the loop never arrives. */
export function runAgent(
  request: RunRequest,
  options: RunOptions,
  inputs: RunInputs & { readonly loop$: Observable<Loop> },
): Observable<AgentStreamPart> {
  const parts$ = inputs.loop$.pipe(
    switchMap(({ takeSteps }) => takeSteps(request, settingsOf(options, request.agent), inputs)),
    takeUntil(inputs.stop$),
  );
  // Only `stop$` can end `parts$` before its `finish`.
  return concat(parts$, of({ type: "finish", reason: "aborted" } as const)).pipe(
    catchError((cause: unknown) => of(errorPart(cause, options))),
    untilRunEnds,
  );
}
