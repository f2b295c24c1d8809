import {
  BehaviorSubject,
  concat,
  defer,
  distinctUntilChanged,
  map,
  merge,
  of,
  scan,
  Subject,
  switchMap,
  tap,
  type Observable,
} from "rxjs";
import { check } from "../agent/settings";
import { newId } from "../streams/parts";
import type { AgentMessage } from "../types/widget";
import { createAssistant, type AssistantOptions } from "./assistant";
import { NO_CONVERSATION, reduce, type ChatEvent, type ChatState } from "./conversation";
import type { Question } from "./reply";

export interface ChatOptions extends AssistantOptions {
  /** A sentence that tells the model what "this" means. It is read at each `send`, and given the last one. */
  readonly describePage?: (before: string | undefined) => string | undefined;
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
  const assistant = createAssistant(options);
  const commands$ = new Subject<ChatEvent>();
  const answers$ = new Subject<ChatEvent>();
  const states$ = new BehaviorSubject(NO_CONVERSATION);
  const state = () => states$.getValue();
  let question: Question | undefined;

  const reply$ = defer(() => assistant.reply({ messages: withPageNotes(state().messages) })).pipe(
    tap((part) => {
      if (part.type === "question") question = part;
    }),
  );
  const events$ = commands$.pipe(
    switchMap((command) =>
      command.type === "send" || command.type === "retry" ? concat(of(command), reply$) : of(command),
    ),
  );
  merge(events$, answers$).pipe(scan(reduce, NO_CONVERSATION)).subscribe(states$);

  /** A subscriber may act on the chat, and those after it would then see two states in the wrong order. */
  const view = <T>(getValue: () => T): Current<T> =>
    Object.assign(states$.pipe(map(getValue), distinctUntilChanged()), { getValue });

  function send(text: string): void {
    check("A message", text, typeof text === "string", "a string");
    if (!text.trim()) return;
    const before = state().messages.findLast(({ page }) => page)?.page as string | undefined;
    const page = options.describePage?.(before);
    const parts = [{ type: "text", text: text.trim() } as const];
    commands$.next({
      type: "send",
      message: { id: newId("message"), role: "user", parts, ...(page && { page }) },
    });
  }

  const answering = (approved: boolean) => (id: string) => {
    if (state().approval?.id !== id) return;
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
    dispose() {
      stop();
      assistant.dispose();
      commands$.complete();
      answers$.complete();
    },
  };
}
