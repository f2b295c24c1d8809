import { concat, Observable, of, Subject, takeWhile, tap, type Subscription } from "rxjs";
import type { ToolPart } from "../types/widget";
import { createAssistant, type AssistantOptions, type Prompting } from "./assistant";
import { unanswered } from "./conversation";
import type { Question, ReplyPart } from "./reply";

export interface Leg extends Prompting {
  readonly thread: string | undefined;
  /** The call that the person has just answered for: `running` if approved, and otherwise `cancelled`. */
  readonly answered?: ToolPart;
}

interface Paused {
  readonly question: Question;
  readonly parts$: Subject<ReplyPart>;
  readonly run: Subscription;
}

/**
 * UI libraries take an approval only between two requests. So a reply is served in legs: one ends at a question,
 * the run waits, and the request that brings the answer picks it up. Any other request in that thread cancels it.
 */
export function createLegs(options: AssistantOptions): (leg: Leg) => Observable<ReplyPart> {
  const assistant = createAssistant(options);
  const paused = new Map<Leg["thread"], Paused>();

  /** An answer that no run waits for, as after a reload, runs nothing. */
  function afresh({ answered, ...prompting }: Leg): Observable<ReplyPart> {
    const reply$ = assistant.reply(prompting);
    if (!answered) return reply$;
    return concat(of({ type: "tool-error", id: answered.id, error: unanswered(answered) } as const), reply$);
  }

  return (leg) =>
    new Observable<ReplyPart>((subscriber) => {
      const { thread, answered } = leg;
      const before = paused.get(thread);
      paused.delete(thread);
      const resumed = before?.question.call.id === answered?.id && !before?.run.closed ? before : undefined;
      if (!resumed) before?.run.unsubscribe();

      const parts$ = resumed?.parts$ ?? new Subject<ReplyPart>();
      parts$
        .pipe(
          tap((part) => {
            if (part.type === "question") paused.set(thread, { question: part, parts$, run });
          }),
          takeWhile(({ type }) => type !== "question", true),
        )
        .subscribe(subscriber);
      const run = resumed?.run ?? afresh(leg).subscribe(parts$);
      resumed?.question.answer(answered?.state === "running");

      return () => {
        if (paused.get(thread)?.run !== run) run.unsubscribe();
      };
    });
}
