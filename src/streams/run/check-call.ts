import { catchError, concat, EMPTY, filter, map, of, switchAll, throwError, type Observable } from "rxjs";
import type { Conversation } from "../../agent/conversation";
import { verdictOn } from "../../agent/guards/verdict";
import type { Call } from "../../shared/call-syntax";
import type { Prompt } from "../../types/provider";
import type { ProviderPort } from "../provider-port";
import { generate } from "./generate";
import type { ParsedGeneration } from "./parse-generation";
import type { RunContext } from "./ports";

/** Emits the error that answers a call in place of its tool, or `undefined` if the call may run. */
export type Checker = (call: Call, conversation: Conversation) => Observable<string | undefined>;

/** Checks the calls of one step, and puts the guards' side questions to the model that wrote them. */
export function createChecker(
  { settings, planner }: RunContext,
  port: ProviderPort,
  step: number,
  { calls: plan, answersDoubts }: ParsedGeneration,
): Checker {
  /** The step's calls share the model's answers, so no question is asked twice. */
  const answers = new Map<string, string>();
  const answerTo = (question: Prompt) => answers.get(JSON.stringify(question));

  return function check(call, conversation): Observable<string | undefined> {
    const context = { system: settings.system, today: planner.today, conversation, plan, answersDoubts };
    // The tools are read afresh, since the page may have changed during an earlier call or question.
    const { error, question } = verdictOn(call, planner.readTools(), context, answerTo);
    if (!question) return of(error);
    const { prompt, purpose } = question;
    return generate(port, prompt, settings, { step, purpose }).pipe(
      port.queue,
      filter((event) => event.type === "generated"),
      map(({ generation }) => {
        answers.set(JSON.stringify(prompt), generation.text);
        return check(call, conversation);
      }),
      // With no answer, the refusal stands. A broken provider is replaced at the next step; any other fault ends the run.
      catchError((fault: unknown) =>
        of(concat(of(error), port.provider.broken ? EMPTY : throwError(() => fault as Error))),
      ),
      switchAll(),
    );
  };
}
