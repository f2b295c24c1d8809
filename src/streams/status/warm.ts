import { catchError, defer, EMPTY, switchMap, type Observable } from "rxjs";
import { messageOf } from "../../shared/errors";
import { settingsOf } from "../../agent/settings";
import type { RunOptions } from "../../types/options";
import type { AgentRunRequest } from "../../types/widget";
import type { RunPorts } from "../run/run";

export type WarmRequest = Pick<AgentRunRequest, "tools" | "agent">;

/** Loads a stored model and has it read the opening of a first prompt. It only saves time, so it may fail quietly. */
export function warm(
  request: WarmRequest,
  options: RunOptions,
  { loop$, providers, report }: Pick<RunPorts, "loop$" | "providers" | "report">,
): Observable<never> {
  return defer(() => {
    const settings = settingsOf(options, request.agent);
    return providers.acquire().pipe(
      catchError(() => EMPTY),
      switchMap((acquired) =>
        acquired.type === "port"
          ? loop$.pipe(switchMap(({ readOpening }) => readOpening(acquired.port, request, settings, report)))
          : EMPTY,
      ),
      catchError((cause: unknown) => {
        providers.recheck?.();
        report?.({ type: "fallback", from: "warm", reason: messageOf(cause) });
        return EMPTY;
      }),
    );
  });
}
