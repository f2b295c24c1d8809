import {
  catchError,
  defer,
  EMPTY,
  endWith,
  exhaustMap,
  filter,
  finalize,
  ignoreElements,
  merge,
  switchMap,
  takeUntil,
  type Observable,
} from "rxjs";
import { isRecord } from "../agent/errors";
import { check } from "../agent/settings";
import type { LocalAdapter } from "../types/adapter";
import type { AutoApprove } from "./approval";
import { reply, type ReplyPart, type ReplyRequest } from "./reply";
import { describe, sourceOf, type Tool, type Tools } from "./tools";

export interface AssistantOptions {
  readonly adapter: LocalAdapter;
  readonly tools?: Tools;
  /** Lets calls through that would wait for the person, as all do that are not marked read-only. */
  readonly autoApprove?: AutoApprove;
  /** Whether to load a stored model ahead of the first message. True by default. It never downloads. */
  readonly warm?: boolean;
}

export interface Prompting extends Pick<ReplyRequest, "messages" | "instructions"> {
  /** Tools that the UI library holds. */
  readonly moreTools?: readonly Tool[];
}

export interface Assistant {
  reply(prompting: Prompting): Observable<ReplyPart>;
  /** Stops warming. Disposing of the adapter does too. */
  dispose(): void;
}

/** What the chat and the bridges share: an adapter joined to tools and a policy, and kept warm. */
export function createAssistant(options: AssistantOptions): Assistant {
  const { adapter, tools = [], autoApprove, warm = true } = options;
  check("adapter", adapter, isRecord(adapter) && "run$" in adapter, "what createLocalAdapter returns");
  check("autoApprove", autoApprove, !autoApprove || typeof autoApprove === "function", "a function");
  const source = sourceOf(tools);
  let begun = 0;
  let ended = 0;

  const mayWarm = () => begun === ended && adapter.status().state === "ready";
  const warm$ = defer(source).pipe(
    filter(mayWarm),
    switchMap((listed) => adapter.warm({ tools: listed.map(describe) })),
    // The first reply meets the same fault, and reports it.
    catchError(() => EMPTY),
  );
  // Once there is a conversation, a new opening would push it out of the model's cache.
  const warming$ = merge(adapter.status$, source.changes$.pipe(filter(() => begun === 0))).pipe(
    filter(mayWarm),
    exhaustMap(() => warm$),
    takeUntil(adapter.status$.pipe(ignoreElements(), endWith(true))),
  );
  const warming = (warm ? warming$ : EMPTY).subscribe();

  return {
    reply: ({ moreTools = [], ...prompting }) =>
      defer(() => {
        begun++;
        return reply(adapter, { ...prompting, autoApprove, tools: sourceOf([source, ...moreTools]) });
      }).pipe(finalize(() => ended++)),
    dispose: () => warming.unsubscribe(),
  };
}
