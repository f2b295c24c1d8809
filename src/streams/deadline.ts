import { map, takeUntil, timer, type MonoTypeOperatorFunction } from "rxjs";

/** Fails unless the source has ended `ms` after subscription, however much it emits until then. */
export const deadline = <T>(ms: number): MonoTypeOperatorFunction<T> =>
  takeUntil(
    timer(ms).pipe(
      map(() => {
        throw new Error(`The on-device model took too long (over ${ms / 1000} s).`);
      }),
    ),
  );
