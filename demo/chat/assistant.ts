import type { AgentMessage, LocalAdapter, ToolCall, ToolOutput } from "@webmcp-agents/local-agent";
import { BehaviorSubject, filter, firstValueFrom, scan, Subject, switchMap, takeUntil } from "rxjs";
import { describePage, type Shop } from "../shop";
import { OPENING_STATE } from "../shop/state";
import { NO_CONVERSATION, reduce, type ChatEvent } from "./conversation";

const DECLINED: ToolOutput = {
  isError: true,
  content: [{ type: "text", text: "Error [cancelled]: the user declined." }],
};

export type Assistant = ReturnType<typeof createAssistant>;

/** Joins the adapter to the shop. Whatever the visitor or the model does is an event, folded into one state. */
export function createAssistant(adapter: LocalAdapter, shop: Shop) {
  const events$ = new Subject<ChatEvent>();
  const chat$ = new BehaviorSubject(NO_CONVERSATION);
  const on = (...types: ChatEvent["type"][]) => events$.pipe(filter(({ type }) => types.includes(type)));
  const stopped$ = on("finish", "clear");

  const run = () =>
    adapter.run$({
      messages: chat$.getValue().messages,
      get tools() {
        return shop.tools();
      },
      // Unsubscribing is how this app stops a run.
      signal: new AbortController().signal,
      callTool,
    });

  async function callTool(call: ToolCall): Promise<ToolOutput> {
    const { annotations } = shop.tools().find(({ name }) => name === call.name) ?? {};
    return !annotations?.consequentialHint || (await confirm(call)) ? shop.call(call) : DECLINED;
  }

  async function confirm({ id }: ToolCall): Promise<boolean> {
    events$.next({ type: "tool-state", id, state: "awaiting-confirmation" });
    const decision$ = on("tool-state").pipe(takeUntil(stopped$));
    const decision = await firstValueFrom(decision$, { defaultValue: undefined });
    return decision?.type === "tool-state" && decision.state === "running";
  }

  function toMessage(typed: string): AgentMessage {
    const page = describePage(shop.state());
    const before = chat$.getValue().messages.findLast(({ role }) => role === "user")?.page;
    const texts = page === (before ?? describePage(OPENING_STATE)) ? [typed] : [page, typed];
    return {
      id: crypto.randomUUID(),
      role: "user",
      page,
      parts: texts.map((text) => ({ type: "text", text })),
    };
  }

  events$.pipe(scan(reduce, NO_CONVERSATION)).subscribe(chat$);
  on("send", "retry")
    .pipe(switchMap(() => run().pipe(takeUntil(stopped$))))
    .subscribe(events$);

  return {
    chat$: chat$.asObservable(),
    send: (typed: string) => events$.next({ type: "send", message: toMessage(typed) }),
    decide: (id: string, allowed: boolean) =>
      events$.next({ type: "tool-state", id, state: allowed ? "running" : "cancelled" }),
    stop: () => events$.next({ type: "finish", reason: "aborted" }),
    retry: () => events$.next({ type: "retry" }),
    clear: () => events$.next({ type: "clear" }),
  };
}
