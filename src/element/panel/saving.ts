import { distinctUntilChanged, type Subscription } from "rxjs";
import type { Chat, ChatState } from "../../chat";
import type { Memory } from "../saved-state";

const isStreaming = ({ running, messages }: ChatState) => {
  const last = messages.at(-1);
  return running && last?.role === "assistant" && last.parts.at(-1)?.type === "text";
};

/**
 * A reply is resumed only once, in case resuming is what killed the tab. An orderly end does not use up that one try,
 * as when a page's script sets `adapter` a moment after the element has started.
 */
function allowAnotherResume(state: ChatState, memory: Memory): void {
  // If the texts differ, another page has saved since.
  if (state.resuming && memory.read("chat") === JSON.stringify(state))
    memory.write("chat", JSON.stringify({ ...state, resuming: undefined }));
}

/** Saves each change at once, since a call may unload the page, but not each word of a reply. */
export function keepSaved({ state$ }: Chat, memory: Memory): Subscription {
  const saving = state$.pipe(distinctUntilChanged((a, b) => isStreaming(a) && isStreaming(b))).subscribe({
    next: (state) => memory.write("chat", state.messages.length > 0 ? JSON.stringify(state) : undefined),
    error: reportError,
  });
  saving.add(() => allowAnotherResume(state$.getValue(), memory));
  return saving;
}
