import { map, takeUntil, timer, type MonoTypeOperatorFunction } from "rxjs";
import { WordedError } from "../wording";

/** Fails unless the source has ended `ms` after subscription, however much it emits until then. */
export const deadline = <T>(ms: number): MonoTypeOperatorFunction<T> =>
  takeUntil(
    timer(ms).pipe(
      map(() => {
        throw new WordedError({ code: "status.too-slow", values: { seconds: ms / 1000 } });
      }),
    ),
  );
