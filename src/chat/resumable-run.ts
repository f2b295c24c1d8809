import { concat, Observable, of, Subject, takeWhile, tap, type Subscription } from "rxjs";
import type { ToolPart } from "../types/widget";
import { LAPSED } from "./approval";
import type { ChatRuntime, ReplyInput } from "./chat-runtime";
import { unanswered } from "./chat-reducer";
import type { ApprovalRequest, ReplyPart } from "./parts";
import type { Tool } from "./tools";

export interface BridgeRequest extends Omit<ReplyInput, "moreTools"> {
  /** The call that the person has just answered for: `running` if approved, and otherwise `cancelled`. */
  readonly answered?: ToolPart;
  readonly thread: string | undefined;
  /** Tools that the UI library holds at this request. */
  readonly moreTools?: readonly Tool[];
}

interface Paused {
  readonly question: ApprovalRequest;
  readonly parts$: Subject<ReplyPart>;
  readonly run: Subscription;
}

/**
 * UI libraries take an approval only between two requests. So a response ends where a call needs approval,
 * the run waits, and the request that brings the answer resumes it. Any other request cancels every run that waits,
 * since a library never says that a thread was dropped.
 */
export function createResumableRuns(runtime: ChatRuntime): (request: BridgeRequest) => Observable<ReplyPart> {
  const paused = new Map<BridgeRequest["thread"], Paused>();
  const heldTools = new Map<BridgeRequest["thread"], BridgeRequest["moreTools"]>();

  /**
   * An answer that no run waits for runs nothing. If its run was cancelled here, the call is known not to have run, so
   * the model may ask again. After a reload that is not known.
   */
  function afresh(
    { answered, thread, messages, instructions }: BridgeRequest,
    wasCancelled: boolean,
  ): Observable<ReplyPart> {
    const prompting = { instructions, moreTools: () => heldTools.get(thread) ?? [] };
    if (!answered) return runtime.reply({ ...prompting, messages });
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
      runtime.reply({ ...prompting, messages: settled }),
    );
  }

  return (request) =>
    new Observable<ReplyPart>((subscriber) => {
      const { thread, answered } = request;
      const before = paused.get(thread);
      const isAnswer = before !== undefined && before.question.call.id === answered?.id;
      const resumed = isAnswer && !before.run.closed ? before : undefined;
      for (const each of paused.values()) if (each !== resumed) each.run.unsubscribe();
      paused.delete(thread);
      heldTools.set(thread, request.moreTools);

      const parts$ = resumed?.parts$ ?? new Subject<ReplyPart>();
      parts$
        .pipe(
          tap((part) => {
            if (part.type === "question") paused.set(thread, { question: part, parts$, run });
          }),
          takeWhile(({ type }) => type !== "question", true),
        )
        .subscribe(subscriber);
      const run = resumed?.run ?? afresh(request, isAnswer).subscribe(parts$);
      resumed?.question.answer(answered?.state === "running");

      return () => {
        if (paused.get(thread)?.run !== run) run.unsubscribe();
      };
    });
}
