import {
  defer,
  distinctUntilChanged,
  finalize,
  map,
  merge,
  Observable,
  skip,
  startWith,
  Subject,
  switchMap,
} from "rxjs";
import { createLocalAdapter } from "../../adapter";
import {
  createChat,
  webMcpTools,
  type AutoApprove,
  type Chat,
  type ChatState,
  type ToolSource,
} from "../../chat";
import { joinTools } from "../../chat/tools";
import { PAGE_MODEL } from "../../models/catalogue";
import { createTransformersProvider } from "../../providers/transformers";
import type { LocalAdapter } from "../../types/adapter";
import type { TraceEvent } from "../../types/trace";
import { formTools } from "../markup/forms";
import { linkTools } from "../markup/links";
import type { Memory } from "../memory";
import type { ElementOptions } from "../options";
import type { Language } from "../wording";

/** What the element lends its panel. */
export interface Host {
  readonly options: ElementOptions;
  readonly root: ShadowRoot;
  readonly memory: Memory;
  /** Emits at each change of the language or of `options`. */
  readonly language$: Observable<Language>;
  readonly language: () => Language;
  /** The page has come back from the back/forward cache. */
  readonly returns$: Observable<unknown>;
  readonly close: () => void;
}

export interface Session {
  readonly adapter: LocalAdapter;
  readonly chat: Chat;
  readonly toolChanges$: Observable<unknown>;
  readonly traces$: Observable<TraceEvent>;
}

/** Emits now, and whenever one of the values that `pick` reads is another. */
const watch = ({ language$ }: Host, pick: () => unknown[]) =>
  language$.pipe(
    map(pick),
    distinctUntilChanged((a, b) => a.length === b.length && a.every((value, at) => value === b[at])),
  );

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

/** Follows the `tools` property, so that setting it never interrupts a reply. */
function toolsOf(host: Host): Required<ToolSource> & ToolSource {
  const ofPage = [...("modelContext" in document ? [webMcpTools()] : []), formTools, linkTools];
  const source = () => joinTools(host.options.tools ?? ofPage);
  const changes$ = watch(host, () => [host.options.tools]).pipe(
    switchMap(() => source().changes$.pipe(startWith(undefined))),
    skip(1),
  );
  return Object.assign(() => source()(), { changes$ });
}

const policyOf =
  (options: ElementOptions): AutoApprove =>
  (call, tool) => {
    const { autoApprove = [] } = options;
    if (typeof autoApprove === "function") return autoApprove(call, tool);
    // A string has `includes` too, which would match part of a name.
    return Array.isArray(autoApprove) && autoApprove.includes(call.name);
  };

const isStreaming = ({ running, messages }: ChatState) => {
  const last = messages.at(-1);
  return running && last?.role === "assistant" && last.parts.at(-1)?.type === "text";
};

/** Saves at once, since a call may unload the page, but not for each word of a reply. */
const save = (chat: Chat, memory: Memory) =>
  chat.state$.pipe(distinctUntilChanged((a, b) => isStreaming(a) && isStreaming(b))).subscribe({
    next: (state) => memory.write("chat", state.messages.length > 0 ? JSON.stringify(state) : undefined),
    error: reportError,
  });

const sessionOn = (adapter: LocalAdapter, host: Host) =>
  new Observable<Session>((subscriber) => {
    const { options, memory } = host;
    const traces$ = new Subject<TraceEvent>();
    const tools = toolsOf(host);
    const chat = createChat({
      adapter,
      tools,
      autoApprove: policyOf(options),
      describePage: (before) => options.describePage?.(before),
      instructions: () => options.instructions ?? undefined,
      wording: () => host.language().table,
      onTrace: options.debug ? (event) => traces$.next(event) : undefined,
      restore: memory.read("chat"),
    });
    const saving = save(chat, memory);
    subscriber.next({ adapter, chat, toolChanges$: tools.changes$, traces$ });
    return () => {
      // Disposing stops the reply, and the next session must find it unfinished.
      saving.unsubscribe();
      chat.dispose();
    };
  });

/** An adapter and a chat, made anew when the options call for that. The conversation carries over. */
export function sessionsOf(host: Host): Observable<Session> {
  const { options } = host;
  const renewals$ = merge(
    watch(host, () => [options.debug]),
    host.returns$,
  );
  return watch(host, () =>
    options.adapter ? [options.adapter] : [options.worker, options.model, ...idsOf(options)],
  ).pipe(
    switchMap(() =>
      defer(() => {
        const lent = options.adapter;
        const adapter = lent ?? ownAdapter(host);
        return renewals$.pipe(
          switchMap(() => sessionOn(adapter, host)),
          finalize(() => lent ?? adapter.dispose()),
        );
      }),
    ),
  );
}
