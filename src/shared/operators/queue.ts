import { BehaviorSubject, defer, first, switchMap, tap, type Observable } from "rxjs";

export type Queue = <T>(work$: Observable<T>) => Observable<T>;

/** An operator that lets its sources run one at a time, in the order of their subscription. */
export function createQueue(): Queue {
  const line$ = new BehaviorSubject<readonly symbol[]>([]);
  return (work$) =>
    defer(() => {
      const ticket = Symbol();
      line$.next([...line$.getValue(), ticket]);
      return line$.pipe(
        first(([head]) => head === ticket),
        switchMap(() => work$),
        // Unlike the `finalize` operator, this runs after the work's own teardown, so two never overlap.
        tap({ finalize: () => line$.next(line$.getValue().filter((other) => other !== ticket)) }),
      );
    });
}
