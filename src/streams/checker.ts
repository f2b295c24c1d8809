import { catchError, last, map, of, type Observable } from "rxjs";
import { numbersPrompt, readNumbers, recentWords, unseenFigure } from "../agent/guards/figures";
import { refusal } from "../agent/guards/refusal";
import type { Conversation } from "../agent/history";
import type { Call } from "../agent/markup";
import type { Settings } from "../agent/settings";
import type { Listing } from "../agent/tools";
import { deadline } from "./deadline";
import type { Engine } from "./engine";

/** Emits the error that answers a call in place of its tool, or nothing if it may run. */
export type Checker = (
  call: Call,
  list: () => Listing,
  conversation: Conversation,
) => Observable<string | undefined>;

export function createChecker(engine: Engine, { system, stepTimeoutMs }: Settings): Checker {
  /** No code can read numbers in the words of every language, so the model does. If it fails, there were none. */
  const numbersInWords = (conversation: Conversation): Observable<number[]> =>
    engine.generate(numbersPrompt(recentWords(conversation))).pipe(
      deadline(stepTimeoutMs),
      engine.queue,
      last(),
      map((generation) => (typeof generation === "string" ? [] : readNumbers(generation.text))),
      catchError(() => of([])),
    );

  return (call, list, conversation) => {
    const context = { system, conversation };
    const listing = list();
    const refused = refusal(call, listing, context);
    const tool = listing.get(call.name);
    if (!refused?.startsWith("Error [unseen]") || !tool || !unseenFigure(call, tool, context))
      return of(refused);
    // The page may change while the model reads, so its tools are listed again.
    return numbersInWords(conversation).pipe(map((numbers) => refusal(call, list(), context, numbers)));
  };
}
