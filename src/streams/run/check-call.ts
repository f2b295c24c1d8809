import { catchError, concat, EMPTY, expand, filter, map, of, tap, throwError, type Observable } from "rxjs";
import type { Conversation } from "../../agent/conversation";
import { verdictOn, type Verdict } from "../../agent/guards/verdict";
import type { Call } from "../../shared/call-syntax";
import type { Prompt } from "../../types/provider";
import type { ProviderPort } from "../provider-port";
import { generate } from "./generate";
import type { ParsedGeneration } from "./parse-generation";
import type { RunContext } from "./context";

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

  /** Asks the verdict's question, and emits once the answer is known. */
  const ask = ({ prompt, purpose }: NonNullable<Verdict["question"]>) =>
    generate(port, prompt, settings, { step, purpose }).pipe(
      port.queue,
      filter((event) => event.type === "generated"),
      tap(({ generation }) => answers.set(JSON.stringify(prompt), generation.text)),
    );

  /** With no answer, the refusal stands. A broken provider is replaced at the next step; any other fault ends the run. */
  const refusingOnFault = ({ error }: Verdict) =>
    catchError<Verdict, Observable<Verdict>>((fault: unknown) =>
      concat(of({ error }), port.provider.broken ? EMPTY : throwError(() => fault as Error)),
    );

  return (call, conversation) => {
    const context = { system: settings.system, today: planner.today, conversation, plan, answersDoubts };
    // The tools are read afresh, since the page may have changed during an earlier call or question.
    const judge = () => verdictOn(call, planner.readTools(), context, answerTo);
    return of(judge()).pipe(
      expand((verdict) =>
        verdict.question ? ask(verdict.question).pipe(map(judge), refusingOnFault(verdict)) : EMPTY,
      ),
      filter(({ question }) => !question),
      map(({ error }) => error),
    );
  };
}
