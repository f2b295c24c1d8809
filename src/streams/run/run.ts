import { catchError, concat, defer, of, switchMap, takeUntil, takeWhile, type Observable } from "rxjs";
import { messageOf, TooLong } from "../../shared/errors";
import { settingsOf } from "../../agent/settings";
import type { RunOptions } from "../../types/options";
import { ENGLISH, WordedError } from "../../shared/wording";
import type { AgentRunRequest, AgentStreamPart } from "../../types/widget";
import type { Loop } from "./lazy-loop";
import { isMidRun, worded } from "./parts";
import { aborted } from "../../shared/operators/abort";
import type { RunPorts, RunRequest } from "./ports";

/** The ports that a request itself provides. */
export const portsOf = (request: AgentRunRequest): Pick<RunPorts, "call" | "stop$"> => ({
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
  ports: RunPorts & { readonly loop$: Observable<Loop> },
): Observable<AgentStreamPart> {
  const parts$ = ports.loop$.pipe(
    switchMap(({ takeSteps }) => takeSteps(request, settingsOf(options, request.agent), ports)),
    takeUntil(ports.stop$),
  );
  // Only `stop$` can end `parts$` before its `finish`.
  return concat(parts$, of({ type: "finish", reason: "aborted" } as const)).pipe(
    catchError((cause: unknown) => of(errorPart(cause, options))),
    takeWhile(isMidRun, true),
  );
}
