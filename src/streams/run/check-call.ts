import { catchError, concat, EMPTY, filter, map, of, switchAll, throwError, type Observable } from "rxjs";
import { verdictOn } from "../../agent/guards/verdict";
import type { Conversation } from "../../agent/conversation";
import type { Call } from "../../shared/call-syntax";
import type { Settings } from "../../agent/settings";
import type { Prompt } from "../../types/provider";
import type { ProviderPort } from "../provider-port";
import type { Prompter } from "./fit-prompt";
import type { ParsedGeneration } from "./parse-generation";
import { generateTraced } from "./trace";

/** Emits the error that answers a call in place of its tool, or nothing if it may run. */
export type Checker = (call: Call, conversation: Conversation) => Observable<string | undefined>;

/** Checks the calls of one step's reply, and puts the guards' side questions to the model that wrote it. */
export function createChecker(
  run: Prompter & { readonly settings: Settings },
  engine: ProviderPort,
  step: number,
  { calls: plan, answersDoubts }: ParsedGeneration,
): Checker {
  const { settings, today } = run;
  /** The step's calls share these, so no question is asked twice. */
  const answers = new Map<string, string>();
  const answerTo = (question: Prompt) => answers.get(JSON.stringify(question));

  return function judge(call, conversation): Observable<string | undefined> {
    const context = { system: settings.system, today, conversation, plan, answersDoubts };
    // An earlier call may have changed the page, and so may the time that the model takes to answer.
    const { error, question } = verdictOn(call, run.list(), context, answerTo);
    if (!question) return of(error);
    const { prompt, purpose } = question;
    return generateTraced(engine, prompt, settings, { step, purpose }).pipe(
      engine.queue,
      filter((event) => typeof event !== "string"),
      map(({ text }) => {
        answers.set(JSON.stringify(prompt), text);
        return judge(call, conversation);
      }),
      // The call gets its answer either way. A broken engine is replaced at the next step; any other fault ends the run.
      catchError((fault: unknown) =>
        of(concat(of(error), engine.provider.broken ? EMPTY : throwError(() => fault))),
      ),
      switchAll(),
    );
  };
}
