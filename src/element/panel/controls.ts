import { BehaviorSubject, Subject } from "rxjs";
import type { UiCode } from "../wording";
import { downloads } from "./run-download";
import type { Host } from "./host";
import type { LiveChat } from "./live-chat";

/** What the panel itself holds, apart from the status and the chat. */
export interface Local {
  readonly screen: "chat" | "settings" | "debug";
  readonly draft: string;
  /** The visitor stopped the last reply. */
  readonly stopped?: boolean;
  /** The model whose removal waits to be confirmed. */
  readonly removing?: string;
  /** Why the last change of model failed. */
  readonly problem?: UiCode;
}

export type Controls = ReturnType<typeof createControls>;

/** Everything that the visitor can do. A download runs only while `effects$` has a subscriber. */
export function createControls({ adapter, chat }: LiveChat, { root, memory, close }: Host) {
  const local$ = new BehaviorSubject<Local>({ screen: "chat", draft: memory.inProgress.draft });
  const set = (change: Partial<Local>) => local$.next({ ...local$.getValue(), ...change });
  const starts$ = new Subject<void>();
  const cancels$ = new Subject<void>();

  function changeModel(change: Promise<void>): void {
    set({ problem: undefined, removing: undefined });
    change.catch((cause: unknown) => {
      console.error(cause);
      set({ problem: "ui.model.failed" });
    });
  }

  const afresh = (action: () => void) => () => {
    set({ stopped: false, screen: "chat" });
    action();
    // The conversation is laid out from its end, which is therefore at 0.
    root.querySelector(".scroller")?.scrollTo(0, 0);
  };

  return {
    local$: local$.asObservable(),
    effects$: downloads(adapter, memory, { starts$, cancels$ }),
    close,
    show: (screen: Local["screen"]) => set({ screen, removing: undefined, problem: undefined }),
    type: (draft: string) => {
      memory.inProgress.draft = draft;
      set({ draft });
    },
    send: (text: string) => afresh(() => chat.send(text))(),
    retry: afresh(chat.retry),
    clear: afresh(chat.clear),
    stop: () => {
      chat.stop();
      set({ stopped: true });
    },
    approve: chat.approve,
    decline: chat.decline,
    download: () => starts$.next(),
    cancel: () => cancels$.next(),
    select: (id: string) => changeModel(adapter.selectModel(id).then(() => memory.write("model", id))),
    askToRemove: (removing: string | undefined) => set({ removing }),
    remove: (id: string) => changeModel(adapter.removeModel(id)),
  };
}
