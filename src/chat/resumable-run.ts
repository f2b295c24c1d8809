import { concat, Observable, of, Subject, takeWhile, tap, type Subscription } from "rxjs";
import type { ToolPart } from "../types/widget";
import { LAPSED } from "./approval";
import type { Assistant, Prompting } from "./chat-runtime";
import { unanswered } from "./chat-reducer";
import type { Question, ReplyPart } from "./parts";
import type { Tool } from "./tools";

export interface Leg extends Omit<Prompting, "moreTools"> {
  /** The call that the person has just answered for: `running` if approved, and otherwise `cancelled`. */
  readonly answered?: ToolPart;
  readonly thread: string | undefined;
  /** Tools that the UI library holds at this request. */
  readonly moreTools?: readonly Tool[];
}

interface Paused {
  readonly question: Question;
  readonly parts$: Subject<ReplyPart>;
  readonly run: Subscription;
}

/**
 * UI libraries take an approval only between two requests. So a reply is served in legs: one ends at a question,
 * the run waits, and the request that brings the answer picks it up. Any other request cancels every run that waits,
 * since a library never says that a thread was dropped.
 */
export function createLegs(assistant: Assistant): (leg: Leg) => Observable<ReplyPart> {
  const paused = new Map<Leg["thread"], Paused>();
  const heldTools = new Map<Leg["thread"], Leg["moreTools"]>();

  /**
   * An answer that no run waits for runs nothing. If its run was cancelled here, the call is known not to have run, so
   * the model may ask again. After a reload that is not known.
   */
  function afresh(
    { answered, thread, messages, instructions }: Leg,
    wasCancelled: boolean,
  ): Observable<ReplyPart> {
    const prompting = { instructions, moreTools: () => heldTools.get(thread) ?? [] };
    if (!answered) return assistant.reply({ ...prompting, messages });
    const error = wasCancelled && answered.state === "running" ? LAPSED : unanswered(answered);
    const settled = messages.map((message) => ({
      ...message,
      parts: message.parts.map((part) =>
        part.type === "tool" && part.id === answered.id
          ? ({ ...part, state: "error", error } as const)
          : part,
      ),
    }));
    return concat(
      of({ type: "tool-error", id: answered.id, error } as const),
      assistant.reply({ ...prompting, messages: settled }),
    );
  }

  return (leg) =>
    new Observable<ReplyPart>((subscriber) => {
      const { thread, answered } = leg;
      const before = paused.get(thread);
      const isAnswer = before !== undefined && before.question.call.id === answered?.id;
      const resumed = isAnswer && !before.run.closed ? before : undefined;
      for (const each of paused.values()) if (each !== resumed) each.run.unsubscribe();
      paused.delete(thread);
      heldTools.set(thread, leg.moreTools);

      const parts$ = resumed?.parts$ ?? new Subject<ReplyPart>();
      parts$
        .pipe(
          tap((part) => {
            if (part.type === "question") paused.set(thread, { question: part, parts$, run });
          }),
          takeWhile(({ type }) => type !== "question", true),
        )
        .subscribe(subscriber);
      const run = resumed?.run ?? afresh(leg, isAnswer).subscribe(parts$);
      resumed?.question.answer(answered?.state === "running");

      return () => {
        if (paused.get(thread)?.run !== run) run.unsubscribe();
      };
    });
}
