import { catchError, defer, EMPTY, switchMap, type Observable } from "rxjs";
import { messageOf } from "../../shared/errors";
import { settingsOf, type RunOptions } from "../../agent/settings";
import type { AgentRunRequest } from "../../types/widget";
import type { RunPorts } from "../run/run";

export type WarmRequest = Pick<AgentRunRequest, "tools" | "agent">;

/** Loads a stored model and has it read the opening of a first prompt. It only saves time, so it may fail quietly. */
export function warm(
  request: WarmRequest,
  options: RunOptions,
  { loop$, supply, report }: Pick<RunPorts, "loop$" | "supply" | "report">,
): Observable<never> {
  return defer(() => {
    const settings = settingsOf(options, request.agent);
    return supply.acquire().pipe(
      catchError(() => EMPTY),
      switchMap((engine) =>
        loop$.pipe(switchMap(({ readOpening }) => readOpening(engine, request, settings, report))),
      ),
      catchError((cause: unknown) => {
        supply.recheck?.();
        report?.({ type: "fallback", from: "warm", reason: messageOf(cause) });
        return EMPTY;
      }),
    );
  });
}
