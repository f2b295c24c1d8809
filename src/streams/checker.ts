import { catchError, concat, filter, map, of, switchMap, throwError, type Observable } from "rxjs";
import { messageOf } from "../agent/errors";
import { numbersPrompt, readNumbers, recentWords } from "../agent/guards/figures";
import { refusal, restsOnWords } from "../agent/guards/refusal";
import type { Conversation } from "../agent/history";
import type { Call } from "../agent/markup";
import { describeDay } from "../agent/prompt/day";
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
  /** No code can read numbers in the words of every language, so the model does. */
  const numbersIn = (text: string): Observable<number[]> =>
    engine.generate(numbersPrompt(text)).pipe(
      deadline(stepTimeoutMs),
      engine.queue,
      filter((event) => typeof event !== "string"),
      map(({ text }) => readNumbers(text)),
    );

  return (call, list, conversation) => {
    const context = { system, today: describeDay(new Date()), conversation };

    function judge([text, ...earlier]: string[], inWords: number[]): Observable<string | undefined> {
      // The page may change while the model reads, so its tools are listed each time.
      const listing = list();
      const refused = refusal(call, listing, context, inWords);
      const verdict$ = of(refused);
      if (!refused || text === undefined || !restsOnWords(refused, call, listing, context, inWords))
        return verdict$;
      return numbersIn(text).pipe(
        // The call gets its answer either way. A broken engine is replaced at the next step; any other fault ends the run.
        catchError((error: unknown) => of(new Error(messageOf(error), { cause: error }))),
        switchMap((numbers) => {
          if (Array.isArray(numbers)) return judge(earlier, [...inWords, ...numbers]);
          return engine.provider.broken
            ? verdict$
            : concat(
                verdict$,
                throwError(() => numbers),
              );
        }),
      );
    }

    return judge(recentWords(conversation), []);
  };
}
