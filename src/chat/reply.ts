import {
  catchError,
  concatMap,
  defer,
  finalize,
  firstValueFrom,
  merge,
  of,
  Subject,
  switchMap,
  takeUntil,
  takeWhile,
  type MonoTypeOperatorFunction,
  type Observable,
} from "rxjs";
import { messageOf } from "../agent/errors";
import { isMidRun } from "../streams/parts";
import { aborted, cancellable } from "../streams/signals";
import type { LocalAdapter } from "../types/adapter";
import type { AgentMessage, AgentStreamPart, ToolCall } from "../types/widget";
import { runIfAllowed, type AutoApprove, type Gate } from "./approval";
import { describe, type Tool } from "./tools";

/** The run waits until `answer` is called. Only the first answer counts. */
export interface Question {
  readonly type: "question";
  readonly call: ToolCall;
  readonly answer: (approved: boolean) => void;
}

export type ReplyPart = AgentStreamPart | Question;

export interface ReplyRequest {
  readonly messages: readonly AgentMessage[];
  /** Replaces the adapter's instructions, unless it is empty. */
  readonly instructions?: readonly string[];
  readonly tools: () => Promise<readonly Tool[]>;
  readonly autoApprove?: AutoApprove;
}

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
  const { messages, instructions = [], tools, autoApprove } = request;

  function run(listed: readonly Tool[]): Observable<ReplyPart> {
    const questions$ = new Subject<Question>();
    const ended = new AbortController();
    const gate: Gate = {
      autoApprove,
      // A listing that fails must not turn a finished call into a failed one.
      list: async () => (listed = await tools().catch(() => listed)),
      ask: (call) => new Promise((answer) => questions$.next({ type: "question", call, answer })),
    };
    const perform = (call: ToolCall) =>
      cancellable((signal) => runIfAllowed(call, gate, signal).finally(gate.list)).pipe(
        takeUntil(aborted(ended.signal)),
      );
    const parts$ = adapter.run$({
      messages,
      get tools() {
        return listed.map(describe);
      },
      signal: ended.signal,
      callTool: (call) => firstValueFrom(perform(call), { defaultValue: { content: [] } }),
      ...(instructions.length > 0 && { agent: { id: "chat", instructions } }),
    });
    return merge(questions$, parts$.pipe(oneCallAtATime())).pipe(
      takeWhile((part) => part.type === "question" || isMidRun(part), true),
      finalize(() => ended.abort()),
    );
  }

  return defer(tools).pipe(
    switchMap(run),
    catchError((cause: unknown) => of({ type: "error", error: messageOf(cause) } as const)),
  );
}
