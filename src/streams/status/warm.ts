import { catchError, concat, defer, EMPTY, switchMap, takeUntil, type Observable } from "rxjs";
import { settingsOf } from "../../agent/settings";
import { messageOf } from "../../shared/errors";
import type { RunOptions } from "../../types/options";
import type { WarmRequest } from "../../types/adapter";
import type { ProviderPort } from "../provider-port";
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
    const { tools, agent, messages } = request;
    const read = (port: ProviderPort, known: WarmRequest) =>
      loop$.pipe(switchMap(({ warmPrefix }) => warmPrefix(port, known, settings, report)));
    // A chat leaves the device only when the person sends a message. A reply may need another history, so it does not wait.
    const history = (port: ProviderPort) =>
      messages?.length && port.provider.onDevice !== false
        ? read(port, request).pipe(takeUntil(providers.busy$))
        : EMPTY;
    return providers
      .warm((port) => concat(read(port, { tools, agent }), history(port)))
      .pipe(
        catchError((cause: unknown) => {
          providers.recheck?.();
          report?.({ type: "fallback", from: "warm", reason: messageOf(cause) });
          return EMPTY;
        }),
      );
  });
}
