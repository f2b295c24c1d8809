import { html, nothing } from "lit";
import { icon } from "../icons";
import { statusLine } from "./header";
import { picker } from "./picker";
import { sizeIn, type View } from "./view";

/** The most that the bar shows. Starting a model reports little, and a full bar that waits looks stuck. */
const NEARLY = 0.99;

function consent(view: View, bytes: number | undefined, note: string | undefined) {
  const { status, words, act } = view;
  const { say } = words;
  return html`
    <h3>${say("ui.consent")}</h3>
    <ul class="facts">
      ${status.provider?.onDevice ? html`<li>${icon("lock")}<span>${say("ui.consent.private")}</span></li>` : nothing}
      <li>${icon("download")}<span>${note ?? say("ui.consent.once")}</span></li>
    </ul>
    ${picker(view)}
    <button class="primary" @click=${act.download}>
      ${bytes ? say("ui.download-size", { size: sizeIn(words.lang, bytes) }) : say("ui.download")}
    </button>
  `;
}

function progress(view: View, done: number, note: string | undefined) {
  const { status, words, act } = view;
  const shown = Math.floor(Math.min(done, NEARLY) * 100) / 100;
  return html`
    <div class="row">
      <p id="stage" role="status">${note ?? statusLine(view)}</p>
      <b aria-hidden="true">${shown.toLocaleString(words.lang, { style: "percent" })}</b>
    </div>
    <div class="bar"><progress aria-labelledby="stage" .value=${shown}></progress></div>
    ${
      status.state === "downloading"
        ? html`<button class="quiet" @click=${act.cancel}>${words.say("ui.cancel")}</button>`
        : nothing
    }
  `;
}

const trouble = (view: View, text: string | undefined) => html`
  <h3>${statusLine(view)}</h3>
  <p class="soft" role="alert">${text}</p>
  ${picker(view)}
`;

function contentOf(view: View) {
  const { status, words, act } = view;
  const { say, reword } = words;
  switch (status.state) {
    case "needs-download":
      return consent(view, status.bytes, reword(status.sentence, status.note));
    case "downloading":
    case "loading":
      return status.progress === undefined
        ? undefined
        : progress(view, status.progress, reword(status.sentence, status.note));
    case "error":
      return html`${trouble(view, reword(status.sentence, status.error))}
        <button class="primary" @click=${act.download}>${say("ui.retry")}</button>`;
    case "unavailable": {
      // The first provider's reason is seldom the one that keeps the last resort from running.
      const { sentence, reason } = status.reasons?.at(-1) ?? status;
      return trouble(view, reword(sentence, reason));
    }
    case "ready":
      return status.interrupted
        ? html`<p class="soft">${reword(status.sentence, status.note)}</p>
            <button class="quiet" @click=${() => act.show("settings")}>${say("ui.settings")}</button>`
        : undefined;
  }
}

/** The card for whatever stands between the visitor and an answer. */
export function setup(view: View) {
  const content = contentOf(view);
  return content
    ? html`<div part="setup" class="setup" role="group" aria-label=${statusLine(view)} tabindex="-1">
        ${content}
      </div>`
    : nothing;
}
