import { catchError, concat, filter, map, of, switchMap, throwError, type Observable } from "rxjs";
import { messageOf } from "../agent/errors";
import { numbersPrompt, readNumbers } from "../agent/guards/figures";
import { refusal, wordsToRead } from "../agent/guards/refusal";
import type { Conversation } from "../agent/history";
import type { Call } from "../agent/markup";
import type { Settings } from "../agent/settings";
import type { Engine } from "./engine";
import type { Prompter } from "./prompt";
import { generateTraced } from "./trace";

/** Emits the error that answers a call in place of its tool, or nothing if it may run. */
export type Checker = (call: Call, conversation: Conversation) => Observable<string | undefined>;

/** Checks the calls of one step, which are `plan`. */
export function createChecker(
  run: Prompter & { readonly settings: Settings },
  engine: Engine,
  step: number,
  plan: readonly Call[],
): Checker {
  const { settings, today } = run;
  /** The numbers that each text gives in words. The step's calls share them. */
  const read = new Map<string, number[]>();

  /** No code can read numbers in the words of every language, so the model does. */
  const numbersIn = (text: string): Observable<number[]> =>
    generateTraced(engine, numbersPrompt(text), settings, { step, purpose: "numbers" }).pipe(
      engine.queue,
      filter((event) => typeof event !== "string"),
      map(({ text }) => readNumbers(text)),
    );

  return function judge(call, conversation): Observable<string | undefined> {
    const context = { system: settings.system, today, conversation, plan };
    // An earlier call may have changed the page, and so may the time that the model takes to read.
    const listing = run.list();
    const inWords = [...read.values()].flat();
    const refused = refusal(call, listing, context, inWords);
    const verdict$ = of(refused);
    const text =
      refused && wordsToRead(refused, call, listing, context, inWords).find((each) => !read.has(each));
    if (!text) return verdict$;
    return numbersIn(text).pipe(
      // The call gets its answer either way. A broken engine is replaced at the next step; any other fault ends the run.
      catchError((error: unknown) => of(error instanceof Error ? error : new Error(messageOf(error)))),
      switchMap((numbers) => {
        if (!Array.isArray(numbers))
          return engine.provider.broken
            ? verdict$
            : concat(
                verdict$,
                throwError(() => numbers),
              );
        read.set(text, numbers);
        return judge(call, conversation);
      }),
    );
  };
}
