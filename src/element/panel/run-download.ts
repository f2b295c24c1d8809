import {
  catchError,
  defer,
  EMPTY,
  exhaustMap,
  filter,
  finalize,
  fromEvent,
  ignoreElements,
  merge,
  skipWhile,
  take,
  tap,
  type Observable,
} from "rxjs";
import type { LocalAdapter } from "../../types/adapter";
import type { Memory } from "../saved-state";

interface Presses {
  readonly starts$: Observable<unknown>;
  readonly cancels$: Observable<unknown>;
}

/** Downloads the model when the visitor agrees, and carries on with that on the next page, or in the next panel on this one. */
export function downloads(
  adapter: LocalAdapter,
  memory: Memory,
  { starts$, cancels$ }: Presses,
): Observable<never> {
  const { inProgress } = memory;
  const forget = () => (inProgress.download = undefined);
  const selected = () => adapter.models().find((choice) => choice.selected)?.id ?? "";

  // Noted only at an orderly exit, so that a download that kills the tab does not start again by itself.
  const exits$ = fromEvent(window, "pagehide").pipe(
    tap(() => memory.write("download", selected())),
    tap(forget),
    ignoreElements(),
  );
  const resumed$ = defer(() => {
    inProgress.download ??= memory.read("download");
    memory.write("download", undefined);
    return adapter.status$.pipe(
      skipWhile(({ state }) => state === "loading" || state === "downloading"),
      take(1),
      filter(() => selected() === inProgress.download),
      tap(forget),
      filter(({ state }) => state === "needs-download"),
    );
  });
  const download$ = defer(() => {
    const cancel = new AbortController();
    inProgress.download = selected();
    return merge(adapter.prepare(cancel.signal), cancels$, exits$).pipe(
      take(1),
      // The status shows the failure.
      catchError(() => EMPTY),
      tap({ complete: forget }),
      finalize(() => cancel.abort()),
    );
  });

  return merge(starts$, resumed$).pipe(
    exhaustMap(() => download$),
    ignoreElements(),
  );
}
