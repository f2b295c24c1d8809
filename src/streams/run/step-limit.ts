import { connect, filter, NEVER, startWith, switchMap, takeUntil, takeWhile } from "rxjs";
import type { OperatorFunction } from "rxjs";
import { deadline } from "../../shared/operators/deadline";
import { READING } from "../provider-port";

/**
 * One deadline for a provider's work, which starts afresh each time that it has read more of the prompt. A slow device
 * can so read a long prompt, while one that stalls, or writes without end, is still stopped.
 */
export const stepLimit = <T>(ms: number): OperatorFunction<T | typeof READING, T> =>
  connect((events$) => {
    const tooSlow$ = events$.pipe(
      takeWhile((event) => event === READING),
      startWith(READING),
      switchMap(() => NEVER.pipe(deadline(ms))),
    );
    return events$.pipe(
      filter((event): event is T => event !== READING),
      takeUntil(tooSlow$),
    );
  });
