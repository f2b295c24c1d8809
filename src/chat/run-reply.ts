import {
  catchError,
  concatMap,
  defer,
  finalize,
  firstValueFrom,
  map,
  merge,
  NEVER,
  Observable,
  of,
  Subject,
  switchMap,
  take,
  takeUntil,
  throwError,
  timeout,
  type MonoTypeOperatorFunction,
} from "rxjs";
import { messageOf } from "../shared/errors";
import type { RunOptions } from "../types/options";
import type { Sentence } from "../shared/wording";
import { untilRunEnds, worded } from "../streams/run/parts";
import { aborted, cancellable } from "../shared/operators/abort";
import type { LocalAdapter } from "../types/adapter";
import type { AgentMessage, AgentProfile, AgentStreamPart, ToolCall } from "../types/widget";
import { allowedTool, Lapse, LAPSED, type AutoApprove, type ApprovalPorts } from "./approval";
import { relister } from "./wait-for-tools";
import { execute } from "./run-tool";
import { annotated, withoutLapsed, type ReplyPart } from "./parts";
import { describe, type joinTools, type Tool } from "./tools";

export interface ReplyRequest extends Pick<RunOptions, "wording" | "onTrace"> {
  readonly messages: readonly AgentMessage[];
  /** Replaces the adapter's instructions, unless it is empty. */
  readonly instructions?: readonly string[];
  readonly tools: ReturnType<typeof joinTools>;
  readonly autoApprove?: AutoApprove;
}

/** How long an approval may take. A reply that waits keeps the adapter busy, and nothing tells us of a chat that its page has dropped. */
const APPROVAL_MS = 10 * 60_000;

export const agentOf = (instructions: readonly string[]): AgentProfile | undefined =>
  instructions.length > 0 ? { id: "chat", instructions } : undefined;

/** Holds back each call until the one before is answered, so that a call without an answer has really begun. */
function oneCallAtATime(): MonoTypeOperatorFunction<AgentStreamPart> {
  return (parts$) =>
    defer(() => {
      const open: AgentStreamPart[] = [];
      return parts$.pipe(
        concatMap((part) => {
          if (part.type === "tool-call") return open.push(part) === 1 ? [part] : [];
          if (part.type !== "tool-result" && part.type !== "tool-error") return [part];
          open.shift();
          return [part, ...open.slice(0, 1)];
        }),
      );
    });
}

/** A run with live tools behind approval. Like a run it never errors, and unsubscribing cancels it. */
export function reply(adapter: LocalAdapter, request: ReplyRequest): Observable<ReplyPart> {
  const { messages, instructions = [], tools, autoApprove, wording, onTrace } = request;
  const failure = (sentence: Sentence) =>
    ({ type: "error", error: worded([sentence], { wording }) }) as const;

  function run(listed: readonly Tool[]): Observable<ReplyPart> {
    const chatParts$ = new Subject<ReplyPart>();
    const ended = new AbortController();
    const untilEnded = <T>(source$: Observable<T>, defaultValue: T) =>
      firstValueFrom(source$.pipe(takeUntil(aborted(ended.signal))), { defaultValue });

    const answerTo = (call: ToolCall) =>
      new Observable<boolean>((answers) =>
        chatParts$.next({ type: "question", call, answer: (approved) => answers.next(approved) }),
      ).pipe(
        take(1),
        timeout({ first: APPROVAL_MS, with: () => throwError(() => new Lapse({ code: "chat.expired" })) }),
      );
    const approval: ApprovalPorts = {
      autoApprove,
      offered: () => listed,
      // A failure to list the tools must not turn a finished call into a failed one.
      list: async () => (listed = await tools().catch(() => listed)),
      ask: (call) => untilEnded(answerTo(call), false),
    };
    const perform = (call: ToolCall) =>
      cancellable((signal) => allowedTool(call, approval, signal)).pipe(
        switchMap((tool) => execute(tool, call, (progress) => chatParts$.next(progress))),
        catchError((cause: unknown) => {
          if (!(cause instanceof Lapse)) throw cause;
          chatParts$.next({ type: "tool-error", id: call.id, error: LAPSED });
          chatParts$.next(failure(cause.sentence));
          return NEVER;
        }),
      );

    const parts$ = adapter.run$(
      {
        messages: withoutLapsed(messages),
        get tools() {
          return listed.map(describe);
        },
        signal: ended.signal,
        callTool(call) {
          const relist = relister(listed, approval.list, tools.changes$);
          return untilEnded(perform(call), { content: [] }).finally(() => ended.signal.aborted || relist());
        },
        agent: agentOf(instructions),
      },
      { wording, onTrace },
    );
    return merge(
      chatParts$,
      parts$.pipe(
        oneCallAtATime(),
        map((part) => annotated(part, adapter, listed)),
      ),
    ).pipe(
      untilRunEnds,
      finalize(() => ended.abort()),
    );
  }

  return defer(tools).pipe(
    switchMap(run),
    catchError((cause: unknown) =>
      of(failure({ code: "chat.no-tools", values: { cause: messageOf(cause) } })),
    ),
  );
}
