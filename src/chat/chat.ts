import {
  BehaviorSubject,
  concat,
  defer,
  distinctUntilChanged,
  EMPTY,
  map,
  merge,
  of,
  scan,
  startWith,
  Subject,
  switchAll,
  tap,
  type Observable,
} from "rxjs";
import { check } from "../shared/options";
import { newId } from "../shared/id";
import type { AgentMessage, ToolDescriptor } from "../types/widget";
import { toolsSettled } from "./wait-for-tools";
import { createChatRuntime, type AssistantOptions } from "./chat-runtime";
import { reduceChat, type ChatEvent, type ChatState } from "./chat-reducer";
import type { ApprovalRequest } from "./parts";
import { restored } from "./restore";
import { snapshot } from "./tools";

export interface ChatOptions extends AssistantOptions {
  /** A sentence that tells the model what "this" means. It is read at each `send`, and given the last one. */
  readonly describePage?: (before: string | undefined) => string | undefined;
  /** A state that a view saved, or its messages, as data or as JSON text. Whatever is unreadable is left out. */
  readonly restore?: unknown;
}

type Current<T> = Observable<T> & { readonly getValue: () => T };

export interface Chat {
  readonly state$: Current<ChatState>;
  readonly messages$: Current<ChatState["messages"]>;
  /** Stops any reply under way, and answers `text`. Blank text is ignored. */
  readonly send: (text: string) => void;
  readonly stop: () => void;
  /** Answers the last message again. Calls that were made stand, and are not repeated. */
  readonly retry: () => void;
  readonly clear: () => void;
  /** Takes the id of `state.approval`, so that a late click cannot answer for another call. */
  readonly approve: (id: string) => void;
  readonly decline: (id: string) => void;
  /** The page's tools now, as plain JSON. */
  readonly tools: () => Promise<ToolDescriptor[]>;
  /** Stops, and completes the observables. The adapter is left as it is. */
  readonly dispose: () => void;
}

/** The model reads a page's description where it changed. The person never sees it. */
export function withPageNotes(messages: readonly AgentMessage[]): AgentMessage[] {
  let before: unknown;
  return messages.map((message) => {
    const { page, parts } = message;
    if (typeof page !== "string" || page === before) return message;
    before = page;
    return { ...message, parts: [{ type: "text", text: page }, ...parts] };
  });
}

/** A conversation with no UI. Whatever the person or the model does is an event, folded into one state. */
export function createChat(options: ChatOptions): Chat {
  const runtime = createChatRuntime("createChat", options, ["describePage", "restore"]);
  const { describePage, restore } = options;
  check("describePage", describePage, !describePage || typeof describePage === "function", "a function");
  const opening = restored(restore, runtime.words());
  const commands$ = new Subject<ChatEvent>();
  const answers$ = new Subject<ChatEvent>();
  const states$ = new BehaviorSubject(opening);
  const state = () => states$.getValue();
  let question: ApprovalRequest | undefined;

  const reply$ = defer(() => runtime.reply({ messages: withPageNotes(state().messages) })).pipe(
    tap((part) => {
      if (part.type === "question") question = part;
    }),
  );
  const events$ = commands$.pipe(
    map((command) =>
      command.type === "send" || command.type === "retry" ? concat(of(command), reply$) : of(command),
    ),
    startWith(opening.running ? concat(toolsSettled(runtime.tools), reply$) : EMPTY),
    switchAll(),
  );
  merge(events$, answers$).pipe(scan(reduceChat, opening)).subscribe(states$);

  /** A subscriber may act on the chat, and those after it would then see two states in the wrong order. */
  const view = <T>(getValue: () => T): Current<T> =>
    Object.assign(states$.pipe(map(getValue), distinctUntilChanged()), { getValue });

  function send(text: string): void {
    check("A message", text, typeof text === "string", "a string");
    if (!text.trim()) return;
    const before = state().messages.findLast(({ page }) => page)?.page as string | undefined;
    const page = describePage?.(before);
    const parts = [{ type: "text", text: text.trim() } as const];
    commands$.next({
      type: "send",
      message: { id: newId("message"), role: "user", parts, ...(page && { page }) },
    });
  }

  const answering = (approved: boolean) => (id: string) => {
    const { approval } = state();
    if (!approval || approval.id !== id) return;
    question?.answer(approved);
    answers$.next({ type: "answer", approved });
  };

  const stop = () => commands$.next({ type: "finish", reason: "aborted" });

  return {
    state$: view(state),
    messages$: view(() => state().messages),
    send,
    stop,
    retry() {
      if (!state().running && state().messages.length > 0) commands$.next({ type: "retry" });
    },
    clear: () => commands$.next({ type: "clear" }),
    approve: answering(true),
    decline: answering(false),
    tools: async () => (await runtime.tools()).map(snapshot),
    dispose() {
      stop();
      runtime.dispose();
      commands$.complete();
      answers$.complete();
    },
  };
}
