import { defer, filter, finalize, map, merge, Observable, Subject, switchMap, tap } from "rxjs";
import { createLocalAdapter } from "../../adapter";
import { createChat, type Chat } from "../../chat";
import { PAGE_MODEL } from "../../models/catalogue";
import { createTransformersProvider } from "../../providers/transformers";
import type { LocalAdapter } from "../../types/adapter";
import type { TraceEvent } from "../../types/trace";
import type { ElementOptions } from "../options";
import { watch, type Host } from "./host";
import { pageReturns$, viewChanges$ } from "./page-changes";
import { keepSaved } from "./saving";
import { approvalPolicyOf, toolsOf } from "./tools";

/** The chat that the panel shows, with what it runs on. */
export interface LiveChat {
  readonly adapter: LocalAdapter;
  readonly chat: Chat;
  readonly toolChanges$: Observable<unknown>;
  readonly traces$: Observable<TraceEvent>;
}

const idsOf = ({ models }: ElementOptions) =>
  models?.map((each) => (typeof each === "string" ? each : each.id)) ?? [];

function ownAdapter({ options, memory }: Host): LocalAdapter {
  const listed = idsOf(options);
  const first = options.model || (listed[0] ?? PAGE_MODEL);
  const models = listed.includes(first) ? listed : [first, ...listed];
  const model = models.find((id) => id === memory.read("model")) ?? first;
  return createLocalAdapter({
    providers: [createTransformersProvider({ model, models, worker: options.worker })],
  });
}

const chatOn = (adapter: LocalAdapter, host: Host) =>
  new Observable<LiveChat>((subscriber) => {
    const { options, memory } = host;
    const traces$ = new Subject<TraceEvent>();
    const tools = toolsOf(host);
    const chat = createChat({
      adapter,
      tools,
      autoApprove: approvalPolicyOf(options),
      describePage: (before) => options.describePage?.(before),
      instructions: () => options.instructions ?? undefined,
      wording: () => host.language().table,
      onTrace: options.debug ? (event) => traces$.next(event) : undefined,
      restore: memory.read("chat"),
    });
    const saving = keepSaved(chat, memory);
    subscriber.next({ adapter, chat, toolChanges$: tools.changes$, traces$ });
    return () => {
      // Disposing stops the reply, and the next chat must find it unfinished.
      saving.unsubscribe();
      chat.dispose();
    };
  });

/** One chat after another on `adapter`. Each restores what the one before it saved, which drops a waiting question. */
function chatsOn(adapter: LocalAdapter, host: Host): Observable<LiveChat> {
  let current: LiveChat | undefined;
  // In another view, the same call may act on something else than the visitor was asked about.
  const staleQuestions$ = viewChanges$.pipe(
    map(() => current?.chat.state$.getValue()),
    filter((state) => !!(state?.approval ?? state?.awaitsSubmit)),
  );
  return merge(
    watch(host, () => [host.options.debug]),
    pageReturns$,
    staleQuestions$,
  ).pipe(
    switchMap(() => chatOn(adapter, host)),
    tap((live) => (current = live)),
  );
}

/** An adapter and a chat, made anew when the options call for that. The conversation carries over. */
export function liveChatsOf(host: Host): Observable<LiveChat> {
  const { options } = host;
  return watch(host, () =>
    options.adapter ? [options.adapter] : [options.worker, options.model, ...idsOf(options)],
  ).pipe(
    switchMap(() =>
      defer(() => {
        const lent = options.adapter;
        const adapter = lent ?? ownAdapter(host);
        return chatsOn(adapter, host).pipe(finalize(() => lent ?? adapter.dispose()));
      }),
    ),
  );
}
