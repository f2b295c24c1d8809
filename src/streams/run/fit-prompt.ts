import {
  concatMap,
  defer,
  EMPTY,
  expand,
  find,
  from,
  map,
  mergeMap,
  of,
  repeat,
  take,
  takeLast,
  tap,
  type Observable,
} from "rxjs";
import type { Conversation } from "../../agent/conversation";
import type { PromptCandidate } from "../../agent/prompt/candidates";
import type { LargeTool, PromptPlanner } from "../../agent/prompt/planner";
import { TooLong } from "../../shared/errors";
import { deadline } from "../../shared/operators/deadline";
import type { Prompt } from "../../types/provider";
import type { ProviderPort } from "../provider-port";

/** The candidates from `low` to just before `high` are untried. `best` is the fullest that has fitted so far. */
interface Search {
  readonly low: number;
  readonly high: number;
  readonly best?: Prompt;
}

/** The first candidate that fits, if any. The fullest usually does, so it is tried first, and the rest by bisection. */
function firstFitting(candidates: readonly PromptCandidate[], port: ProviderPort) {
  function narrow({ low, high, best }: Search): Observable<Search> {
    if (low >= high) return EMPTY;
    const at = low === 0 ? 0 : (low + high) >> 1;
    const prompt = candidates[at]?.();
    return (prompt ? port.fits(prompt) : of(false)).pipe(
      map((fits) => (fits ? { low, high: at, best: prompt } : { low: at + 1, high, best })),
    );
  }
  return of({ low: 0, high: candidates.length }).pipe(
    expand(narrow),
    takeLast(1),
    map(({ best, high }) => ({ prompt: best, isFullest: high === 0 })),
  );
}

/** Drops the first tool that cannot fit even alone, since it would push all else out. Emits whether there was one. */
const dropOversized = (tools: readonly LargeTool[], port: ProviderPort): Observable<boolean> =>
  from(tools).pipe(
    concatMap((tool) => port.fits(tool.alone()).pipe(map((fits) => ({ tool, fits })))),
    find(({ fits }) => !fits),
    tap((found) => found?.tool.drop()),
    map(Boolean),
  );

/** Emits the fullest prompt that fits the provider's context window, with the page's tools as of subscription. */
export function fitPrompt(
  planner: PromptPlanner,
  port: ProviderPort,
  conversation: Conversation,
  timeoutMs: number,
): Observable<Prompt> {
  const attempt$ = defer(() => {
    const { candidates, largeTools } = planner.plan(conversation, port.lasting);
    return firstFitting(candidates, port).pipe(
      mergeMap(({ prompt, isFullest }) =>
        dropOversized(isFullest ? [] : largeTools(), port).pipe(
          mergeMap((hasDropped) => {
            if (hasDropped) return EMPTY;
            if (prompt) return of(prompt);
            throw new TooLong({ code: "run.too-long" });
          }),
        ),
      ),
    );
  });
  return attempt$.pipe(repeat(), take(1), deadline(timeoutMs));
}
