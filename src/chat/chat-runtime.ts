import {
  catchError,
  defer,
  EMPTY,
  endWith,
  exhaustMap,
  filter,
  finalize,
  ignoreElements,
  map,
  merge,
  switchMap,
  takeUntil,
  type Observable,
} from "rxjs";
import { isRecord } from "../shared/errors";
import { settingsOf } from "../agent/settings";
import type { RunOptions } from "../types/options";
import { check, checkNames } from "../shared/options";
import { currentWording, type Wording } from "../shared/wording";
import type { LocalAdapter } from "../types/adapter";
import type { AutoApprove } from "./approval";
import type { ReplyPart } from "./parts";
import { agentOf, reply, type ReplyRequest } from "./run-reply";
import { describe, joinTools, type Tool, type Tools, type ToolSource } from "./tools";

export interface AssistantOptions extends Pick<RunOptions, "wording" | "onTrace"> {
  readonly adapter: LocalAdapter;
  readonly tools?: Tools;
  /** Replaces the adapter's instructions. A function is read at each reply. */
  readonly instructions?: string | (() => string | undefined);
  /** Lets calls through that would wait for the person, as all do that are not marked read-only. */
  readonly autoApprove?: AutoApprove;
  /** Whether to load a stored model ahead of the first message. True by default. It never downloads. */
  readonly warm?: boolean;
}

export interface ReplyInput extends Pick<ReplyRequest, "messages" | "instructions"> {
  /** Tools that the UI library holds. */
  readonly moreTools?: ToolSource;
}

export interface ChatRuntime {
  reply(prompting: ReplyInput): Observable<ReplyPart>;
  readonly tools: () => Promise<readonly Tool[]>;
  /** The chat's own wording, over the adapter's. */
  readonly words: () => Wording;
  /** Stops warming. Disposing of the adapter does too. */
  dispose(): void;
}

const OPTIONS = ["adapter", "tools", "instructions", "autoApprove", "warm", "wording", "onTrace"];

/** What the chat and the bridges share: an adapter joined to tools and a policy, and kept warm. `history` is a restored chat. */
export function createChatRuntime(
  owner: string,
  options: AssistantOptions,
  moreOptions: readonly string[] = [],
  history: () => ReplyInput["messages"] = () => [],
): ChatRuntime {
  checkNames(owner, options, [...OPTIONS, ...moreOptions]);
  const { adapter, tools = [], instructions, autoApprove, warm = true, wording, onTrace } = options;
  // Wrong options throw here, and not on a visitor's first message.
  settingsOf({ wording, onTrace, ...(typeof instructions !== "function" && { instructions }) });
  check("warm", warm, typeof warm === "boolean", "true or false");
  check("adapter", adapter, isRecord(adapter) && "run$" in adapter, "what createLocalAdapter returns");
  check("autoApprove", autoApprove, !autoApprove || typeof autoApprove === "function", "a function");
  const source = joinTools(tools);
  let begun = 0;
  let ended = 0;

  function ownInstructions(): string[] {
    const text = typeof instructions === "function" ? instructions() : instructions;
    return text ? [text] : [];
  }

  const words = (): Wording => ({ ...adapter.wording(), ...currentWording(wording) });
  const mayWarm = () => begun === ended && adapter.status().state === "ready";
  const warmWith = (messages: ReplyInput["messages"]) =>
    defer(source).pipe(
      filter(mayWarm),
      switchMap((listed) =>
        adapter.warm({ tools: listed.map(describe), agent: agentOf(ownInstructions()), messages }),
      ),
      // The first reply meets the same fault, and reports it.
      catchError(() => EMPTY),
    );
  // Once there is a conversation, warming a new prefix would push it out of the KV cache.
  const warming$ = merge(adapter.status$, source.changes$.pipe(filter(() => begun === 0))).pipe(
    filter(mayWarm),
    exhaustMap(() => warmWith([])),
    // A history takes long to read, so it is a step apart, which the next change of tools cuts short.
    map(history),
    filter((messages) => begun === 0 && messages.length > 0),
    switchMap(warmWith),
    takeUntil(adapter.status$.pipe(ignoreElements(), endWith(true))),
  );
  const warming = (warm ? warming$ : EMPTY).subscribe();

  return {
    reply: ({ messages, instructions: given = [], moreTools = () => [] }) =>
      defer(() => {
        begun++;
        return reply(adapter, {
          messages,
          instructions: given.length > 0 ? given : ownInstructions(),
          autoApprove,
          wording: words,
          onTrace,
          tools: joinTools([source, moreTools]),
        });
      }).pipe(finalize(() => ended++)),
    tools: source,
    words,
    dispose: () => warming.unsubscribe(),
  };
}
