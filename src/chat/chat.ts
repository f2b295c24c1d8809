import {
  BehaviorSubject,
  concat,
  defer,
  distinctUntilChanged,
  EMPTY,
  filter,
  map,
  merge,
  observeOn,
  of,
  queueScheduler,
  scan,
  startWith,
  Subject,
  switchAll,
  tap,
  type Observable,
} from "rxjs";
import { check } from "../shared/options";
import { newId } from "../shared/id";
import type { ToolDescriptor } from "../types/widget";
import { toolsSettled } from "./wait-for-tools";
import { createChatRuntime, type AssistantOptions } from "./chat-runtime";
import { reduceChat, type ChatEvent, type ChatState } from "./chat-reducer";
import { withPageNotes, type ApprovalRequest } from "./parts";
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

/** A conversation with no UI. Whatever the person or the model does is an event, folded into one state. */
export function createChat(options: ChatOptions): Chat {
  const history = () => (state().running ? [] : withPageNotes(state().messages));
  const runtime = createChatRuntime("createChat", options, ["describePage", "restore"], history);
  const { describePage, restore } = options;
  check("describePage", describePage, !describePage || typeof describePage === "function", "a function");
  const initial = restored(restore, runtime.words());
  const commands$ = new Subject<ChatEvent>();
  const answers$ = new Subject<{ id: string; approved: boolean }>();
  const states$ = new BehaviorSubject(initial);
  const state = (): ChatState => states$.getValue();
  let request: ApprovalRequest | undefined;

  // Every event waits its turn on the queue, so a subscriber that acts on the chat cannot overtake the event it is seeing.
  const reply$ = defer(() => runtime.reply({ messages: withPageNotes(state().messages) })).pipe(
    observeOn(queueScheduler),
    tap((part) => {
      if (part.type === "question") request = part;
    }),
  );
  const events$ = commands$.pipe(
    observeOn(queueScheduler),
    filter(({ type }) => type !== "retry" || (!state().running && state().messages.length > 0)),
    map((command) =>
      command.type === "send" || command.type === "retry" ? concat(of(command), reply$) : of(command),
    ),
    startWith(initial.running ? concat(toolsSettled(runtime.tools), reply$) : EMPTY),
    switchAll(),
  );
  const answered$ = answers$.pipe(
    observeOn(queueScheduler),
    filter(({ id }) => state().approval !== undefined && state().approval?.id === id),
    tap(({ approved }) => request?.answer(approved)),
    map(({ approved }): ChatEvent => ({ type: "answer", approved })),
  );
  merge(events$, answered$).pipe(scan(reduceChat, initial)).subscribe(states$);

  const view = <T>(select: (state: ChatState) => T): Current<T> =>
    Object.assign(states$.pipe(map(select), distinctUntilChanged()), { getValue: () => select(state()) });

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

  const stop = () => commands$.next({ type: "finish", reason: "aborted" });

  return {
    state$: view((each) => each),
    messages$: view(({ messages }) => messages),
    send,
    stop,
    retry: () => commands$.next({ type: "retry" }),
    clear: () => commands$.next({ type: "clear" }),
    approve: (id) => answers$.next({ id, approved: true }),
    decline: (id) => answers$.next({ id, approved: false }),
    tools: async () => (await runtime.tools()).map(snapshot),
    dispose() {
      stop();
      runtime.dispose();
      commands$.complete();
      answers$.complete();
    },
  };
}
