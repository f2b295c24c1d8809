import {
  catchError,
  concat,
  defer,
  EMPTY,
  endWith,
  ignoreElements,
  scan,
  share,
  startWith,
  takeUntil,
  tap,
  throwError,
  timeout,
  type Observable,
} from "rxjs";
import { causeOf, sentenceOf } from "../../shared/wording/cause";
import { WordedError } from "../../shared/wording";
import { alike, isCached, type Found } from "./detection";
import type { ProviderPort, Progress } from "../provider-port";
import type { StatusStore } from "./status-store";

/** A download has its Cancel button, but nothing would end a load that hangs. */
const LOAD_STALL_MS = 300_000;

export const load = ({ load$ }: ProviderPort): Observable<Progress> =>
  load$.pipe(
    timeout({
      each: LOAD_STALL_MS,
      with: () => throwError(() => new WordedError({ code: "status.stalled" })),
    }),
  );

/** Progress never goes back, whatever a provider reports. */
const advance = (reached: Progress, { progress, stage = reached.stage }: Progress): Progress => ({
  progress: progress > reached.progress ? Math.min(progress, 1) : reached.progress,
  stage,
});

const detected = (store: StatusStore): Observable<never> =>
  store.when(({ detecting }) => !detecting).pipe(ignoreElements());

export const redetect = (store: StatusStore): Observable<never> =>
  defer(() => {
    store.dispatch({ type: "detect" });
    return detected(store);
  });

/** Downloads the model, or loads it if it is stored. It is cancelled when its last subscriber leaves. */
export function transfer(store: StatusStore, engine: ProviderPort, cached: boolean): Observable<never> {
  const state = cached ? "loading" : "downloading";
  // After a fault that detection explains, such as a stored model that is gone, its finding beats a Retry button.
  const mayBeExplained = () => cached || Boolean(engine.provider.broken);
  // A download that was cut changes the offer too, and must stay an error. So only a change after its end counts.
  let foundAtEnd: Found | undefined;
  function isExplained(): boolean {
    const { found } = store.state();
    const newOffer = foundAtEnd !== undefined && !alike(foundAtEnd, found);
    return (mayBeExplained() || newOffer) && (found?.engine !== engine || !isCached(found));
  }

  const done$: Observable<never> = (cached ? load(engine) : engine.download$).pipe(
    startWith({ progress: 0 }),
    endWith({ progress: 1 }),
    scan(advance, { progress: 0 }),
    tap(({ progress, stage }) => {
      if (progress === 1 || stage === "starting") foundAtEnd ??= store.state().found;
      store.dispatch({ type: "progress", transfer: { state, progress, stage, done$ } });
    }),
    ignoreElements(),
    catchError((cause: unknown) =>
      concat(
        mayBeExplained() ? redetect(store) : foundAtEnd ? detected(store) : EMPTY,
        throwError(
          () => new WordedError({ code: "status.load-failed", values: { cause: causeOf(cause) } }, { cause }),
        ),
      ),
    ),
    tap({
      complete: () => store.dispatch({ type: "transferred", engine }),
      error: (error: unknown) =>
        store.dispatch({
          type: "failed",
          error: isExplained() ? undefined : sentenceOf(error, "model.failed"),
        }),
      unsubscribe: () => store.dispatch({ type: "cancelled" }),
    }),
    takeUntil(store.disposed$),
    share(),
  );
  return done$;
}
