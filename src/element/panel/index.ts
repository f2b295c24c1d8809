import { adoptStyles, html, nothing } from "lit";
import {
  animationFrames,
  catchError,
  combineLatest,
  defer,
  map,
  merge,
  of,
  scan,
  startWith,
  switchMap,
  throttle,
  type Observable,
} from "rxjs";
import type { ToolDescriptor } from "../../types/widget";
import { BASE } from "../styles/base";
import { CALLS } from "../styles/calls";
import { CONVERSATION } from "../styles/conversation";
import { MODELS } from "../styles/models";
import { PANEL } from "../styles/panel";
import type { UiCode } from "../wording";
import { composer } from "./composer";
import { createControls } from "./controls";
import { conversation } from "./conversation";
import { header } from "./header";
import type { Host } from "./host";
import { liveChatsOf, type LiveChat } from "./live-chat";
import { settings } from "./settings";
import { setup } from "./download-card";
import { headingOf, type View } from "./view";
import { wordsOf } from "./words";

export interface Drawn {
  readonly panel?: unknown;
  /** For the launcher to show while the panel is closed. */
  readonly notice?: UiCode;
}

const listedTools = ({ chat, toolChanges$ }: LiveChat): Observable<ToolDescriptor[]> =>
  toolChanges$.pipe(
    startWith(undefined),
    // A reply meets the same fault, and reports it.
    switchMap(() => defer(chat.tools).pipe(catchError(() => of([])))),
    startWith([]),
  );

const traceOf = (live: LiveChat, { options }: Host): Observable<unknown> =>
  options.debug
    ? defer(() => import("./trace")).pipe(
        switchMap(({ trace }) => trace(live, options)),
        startWith(nothing),
      )
    : of(nothing);

function viewsOf(live: LiveChat, host: Host): Observable<View> {
  const { adapter, chat } = live;
  const act = createControls(live, host);
  const parts$ = combineLatest({
    words: host.language$.pipe(
      map(({ lang, table }) => wordsOf({ lang, table: { ...adapter.wording(), ...table } })),
    ),
    status: adapter.status$,
    // Tokens can come faster than frames, and each drawing lays the whole reply out again.
    state: chat.state$.pipe(throttle(() => animationFrames(), { leading: true, trailing: true })),
    local: act.local$,
    tools: listedTools(live),
    trace: traceOf(live, host),
  });
  return merge(parts$, act.effects$).pipe(
    map((parts) => ({
      ...parts,
      options: host.options,
      isChatStored: host.memory.mayStore(),
      models: adapter.models(),
      act,
    })),
  );
}

function draw(view: View) {
  const { options, local, act } = view;
  function onKey(event: KeyboardEvent): void {
    if (event.key === "Escape" && !event.isComposing) {
      if (local.screen !== "chat") act.show("chat");
      else if (!options.inline) act.close();
    }
    // Outside the shadow root, a page's shortcuts cannot tell that the key was typed into a box.
    if (
      event.target instanceof HTMLTextAreaElement &&
      event.key.length === 1 &&
      !event.ctrlKey &&
      !event.metaKey
    )
      event.stopPropagation();
  }
  return html`
    <section
      part="panel"
      role=${options.inline ? "region" : "dialog"}
      aria-label=${headingOf(view)}
      tabindex="-1"
      data-state=${view.status.state}
      ?hidden=${!options.open && !options.inline}
      @keydown=${onKey}
    >
      ${header(view)}
      <div class="screen" ?hidden=${local.screen !== "chat"}>
        ${conversation(view)}${setup(view)}${composer(view)}
      </div>
      ${local.screen === "settings" ? settings(view) : nothing}
      ${local.screen === "debug" ? view.trace : nothing}
    </section>
  `;
}

function noticeOf({ state, status }: View, unread: boolean): UiCode | undefined {
  if (state.approval) return "ui.call.waiting";
  if (state.awaitsSubmit) return "ui.form.waiting";
  if (status.state === "downloading") return "ui.status.downloading";
  return unread ? "ui.new-reply" : undefined;
}

/** The panel as a stream of drawings. Subscribing makes the adapter and the chat, and unsubscribing frees them. */
export function panel(host: Host): Observable<Drawn> {
  adoptStyles(host.root, [BASE, PANEL, CONVERSATION, CALLS, MODELS]);
  return liveChatsOf(host).pipe(
    switchMap((live) => viewsOf(live, host)),
    scan(
      (before: { view?: View; unread: boolean }, view) => {
        const ended = !!before.view?.state.running && !view.state.running;
        return { view, unread: !view.options.open && (before.unread || ended) };
      },
      { unread: false },
    ),
    map(({ view, unread }) => (view ? { panel: draw(view), notice: noticeOf(view, unread) } : {})),
  );
}
