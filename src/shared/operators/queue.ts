import { BehaviorSubject, defer, first, switchMap, tap, type Observable } from "rxjs";

export type Queue = <T>(work$: Observable<T>) => Observable<T>;

/** An operator that lets its sources run one at a time, in the order of their subscription. */
export function createQueue(): Queue {
  const waiting$ = new BehaviorSubject<readonly symbol[]>([]);
  return (work$) =>
    defer(() => {
      const ticket = Symbol();
      waiting$.next([...waiting$.getValue(), ticket]);
      return waiting$.pipe(
        first(([head]) => head === ticket),
        switchMap(() => work$),
        // Unlike the `finalize` operator, this runs after the work's own teardown, so two never overlap.
        tap({ finalize: () => waiting$.next(waiting$.getValue().filter((other) => other !== ticket)) }),
      );
    });
}
