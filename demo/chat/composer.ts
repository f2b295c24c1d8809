import type { LocalAdapter } from "@webmcp-agents/local-agent";
import type { Chat } from "@webmcp-agents/local-agent/chat";
import { combineLatest, distinctUntilChanged, map } from "rxjs";
import { byId, h, watch } from "../dom";
import type { Shop } from "../shop";

const SUGGESTIONS = {
  lamps: ["Switch me to euros", "Turn on dark mode", "Open the globe lamp"],
  product: ["Make it green", "What do buyers say?", "Add it to my cart"],
  cart: ["Place my order", "How long is delivery?", "Empty my cart"],
};

export function mountComposer(adapter: LocalAdapter, chat: Chat, shop: Shop): void {
  const draft = byId("draft", HTMLInputElement);
  const send = byId("send", HTMLButtonElement);
  const stop = byId("stop", HTMLButtonElement);
  const suggestions = byId("suggestions", HTMLFieldSetElement);
  const fold = byId("fold", HTMLButtonElement);

  fold.onclick = () => (fold.ariaExpanded = String(fold.ariaExpanded !== "true"));
  byId("clear", HTMLButtonElement).onclick = chat.clear;
  stop.onclick = chat.stop;
  // Most of the panel's buttons go away once pressed, and the keyboard would lose its place with them.
  byId("chat", HTMLElement).onclick = () => {
    if (document.activeElement?.matches("body, [hidden], :disabled"))
      byId("conversation", HTMLElement).focus();
  };
  byId("composer", HTMLFormElement).onsubmit = (event) => {
    event.preventDefault();
    chat.send(draft.value);
    draft.value = "";
  };

  watch(combineLatest([adapter.status$, chat.state$]), ([status, { running, messages }]) => {
    // A message sent while a stored model loads simply waits for it.
    const canAnswer = status.state === "ready" || status.state === "loading";
    send.disabled = suggestions.disabled = running || !canAnswer;
    send.hidden = running;
    stop.hidden = !running;
    byId("welcome", HTMLElement).hidden = messages.length > 0;
  });

  const texts$ = shop.state$.pipe(
    map(({ page }) => SUGGESTIONS[page.name]),
    distinctUntilChanged(),
  );
  const suggest = (text: string) => h("button", { className: "quiet", onclick: () => chat.send(text) }, text);
  watch(texts$, (texts) => suggestions.replaceChildren(...texts.map(suggest)));
}
