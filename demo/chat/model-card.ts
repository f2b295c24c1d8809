import type { AdapterStatus, LocalAdapter } from "@webmcp-agents/local-agent";
import type { Chat } from "@webmcp-agents/local-agent/chat";
import { combineLatest, fromEvent, merge, Observable, switchMap, takeUntil } from "rxjs";
import { byId, watch } from "../dom";
import { MODELS } from "../model-choices";

interface Card {
  readonly title: string;
  readonly text?: string;
  readonly progress?: number;
  readonly button?: "download" | "cancel" | "retry-load";
}

const size = (bytes: number) =>
  bytes < 1e9 ? `${Math.round(bytes / 1e6)} MB` : `${(bytes / 1e9).toFixed(1)} GB`;

function cardFor(status: AdapterStatus): Card {
  switch (status.state) {
    case "ready":
      return { title: "Ready" };
    case "needs-download":
      return {
        title: status.bytes ? `One download of ${size(status.bytes)}` : "One download",
        text: status.note ?? "The model stays in this browser, ready for your next visit.",
        button: "download",
      };
    case "downloading":
      return {
        title: status.progress < 1 ? "Downloading" : "Starting",
        progress: status.progress,
        button: "cancel",
      };
    case "loading":
      return {
        title: status.progress === undefined ? "Checking this device" : "Loading",
        progress: status.progress,
      };
    case "error":
      return { title: "Something went wrong", text: status.error, button: "retry-load" };
    case "unavailable":
      return { title: "Not available here", text: status.reason };
  }
}

/** The card's elements are changed in place: a Cancel button drawn anew at each tick would lose its click. */
export function mountModelCard(adapter: LocalAdapter, chat: Chat): void {
  const card = byId("model-card", HTMLElement);
  const bar = byId("progress", HTMLProgressElement);
  const clicks = (id: string) => fromEvent(byId(id, HTMLButtonElement), "click");

  watch(adapter.status$, (status) => {
    const { title, text = "", progress, button } = cardFor(status);
    const heading = byId("status", HTMLElement);
    const focused = card.querySelector<HTMLElement>("button:focus");
    byId("chat", HTMLElement).dataset.state = status.state;
    if (heading.textContent !== title) heading.textContent = title;
    byId("status-text", HTMLElement).textContent = text;
    byId("percent", HTMLElement).textContent = progress === undefined ? "" : `${Math.floor(progress * 100)}%`;
    bar.hidden = progress === undefined;
    bar.value = progress ?? 0;
    for (const each of card.querySelectorAll("button")) each.hidden = each.id !== button;
    if (focused?.hidden) byId(button ?? "conversation", HTMLElement).focus();
  });

  const download$ = new Observable<never>(() => {
    const cancel = new AbortController();
    // The card shows the failure through `status$`.
    adapter.prepare(cancel.signal).catch(console.warn);
    return () => cancel.abort();
  });
  merge(clicks("download"), clicks("retry-load"))
    .pipe(switchMap(() => download$.pipe(takeUntil(clicks("cancel")))))
    .subscribe();

  const picker = byId("model", HTMLSelectElement);
  picker.append(...MODELS.map(({ id, label }) => new Option(label, id)));
  picker.onchange = () => void adapter.selectModel(picker.value).catch(console.warn);
  watch(combineLatest([adapter.status$, chat.state$]), ([{ state }, { running }]) => {
    const selected = adapter.models().find((choice) => choice.selected)?.id;
    const model = MODELS.find(({ id }) => id === selected);
    picker.value = model?.id ?? "";
    picker.disabled = running || state === "downloading";
    picker.hidden = !model;
    byId("about-model", HTMLElement).textContent = model?.about ?? "";
  });
}
