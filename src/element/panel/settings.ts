import { html, nothing } from "lit";
import { live } from "lit/directives/live.js";
import { describeChoice, isBusy } from "./picker";
import type { View } from "./view";

function removal(id: string, view: View) {
  const { local, words, act } = view;
  const { say } = words;
  if (local.removing !== id) {
    return html`<button class="link" ?disabled=${isBusy(view)} @click=${() => act.askToRemove(id)}>
      ${say("ui.remove")}
    </button>`;
  }
  return html`<div class="removal" role="group" aria-labelledby="removing" tabindex="-1">
    <p id="removing">${say("ui.remove.question")}</p>
    <div class="buttons">
      <button class="quiet" @click=${() => act.askToRemove(undefined)}>${say("ui.cancel")}</button>
      <button class="primary" @click=${() => act.remove(id)}>${say("ui.remove.confirm")}</button>
    </div>
  </div>`;
}

function model(choice: View["models"][number], view: View) {
  const { id, selected, cached, unavailable } = choice;
  const { label, brief, size } = describeChoice(choice, view);
  // A radio button stays enabled during the check that follows its choice, or the arrow keys would lose it.
  const isLocked = isBusy(view) && (view.status.state !== "loading" || view.status.progress !== undefined);
  return html`<div class="model">
    <label>
      <input
        type="radio"
        name="model"
        .checked=${live(!!selected)}
        ?disabled=${isLocked || unavailable}
        @change=${() => view.act.select(id)}
      />
      <b>${label}</b>
      <span class="size">${cached ? view.words.say("ui.model.stored") : size}</span>
      <small>${brief}</small>
    </label>
    ${cached ? removal(id, view) : nothing}
  </div>`;
}

function models(view: View) {
  const { local, words } = view;
  if (view.models.length === 0) return nothing;
  return html`<fieldset>
    <legend>${words.say("ui.model")}</legend>
    ${view.models.map((choice) => model(choice, view))}
    ${
      view.state.running || view.status.state === "downloading"
        ? html`<p class="soft">${words.say("ui.model.busy")}</p>`
        : nothing
    }
    ${local.problem ? html`<p class="problem" role="alert">${words.say(local.problem)}</p>` : nothing}
  </fieldset>`;
}

export function settings(view: View) {
  const { isChatStored, status, words } = view;
  const { say } = words;
  return html`<div class="sheet" role="group" tabindex="0" aria-label=${say("ui.settings")}>
    ${models(view)}
    <h3>${say("ui.privacy")}</h3>
    ${status.provider?.onDevice ? html`<p class="soft">${say("ui.consent.private")}</p>` : nothing}
    <p class="soft">${say(isChatStored ? "ui.privacy.kept" : "ui.privacy.not-kept")}</p>
    <p class="soft">${say("ui.privacy.actions")}</p>
  </div>`;
}
