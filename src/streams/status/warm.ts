import { catchError, defer, EMPTY, switchMap, type Observable } from "rxjs";
import { settingsOf } from "../../agent/settings";
import { messageOf } from "../../shared/errors";
import type { RunOptions } from "../../types/options";
import type { WarmRequest } from "../../types/adapter";
import type { Loop } from "../run/lazy-loop";
import type { RunInputs } from "../run/context";
import type { Lifecycle } from "./model-lifecycle";

/** Loads a stored model and prefills the prompt's prefix. That only saves time, so a failure is just a diagnostic. */
export function warm(
  request: WarmRequest,
  options: RunOptions,
  {
    loop$,
    providers,
    report,
  }: Pick<RunInputs, "report"> & { readonly loop$: Observable<Loop> } & { providers: Lifecycle },
): Observable<never> {
  return defer(() => {
    const settings = settingsOf(options, request.agent);
    return providers
      .warm((port) => loop$.pipe(switchMap(({ warmPrefix }) => warmPrefix(port, request, settings, report))))
      .pipe(
        catchError((cause: unknown) => {
          providers.recheck?.();
          report?.({ type: "fallback", from: "warm", reason: messageOf(cause) });
          return EMPTY;
        }),
      );
  });
}
