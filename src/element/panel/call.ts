import { html, nothing } from "lit";
import { guard } from "lit/directives/guard.js";
import { keyed } from "lit/directives/keyed.js";
import { isForVisitor } from "../../agent/results/result-text";
import { withLabels } from "../../agent/tools/label";
import { isMarkedRisky } from "../../agent/tools/risk";
import {
  describeCall,
  failureText,
  outcomeOfCall,
  resultText,
  type CallCard,
  type CallOutcome,
  type Detail,
  type Field,
} from "../../chat";
import type { ToolPart } from "../../types/widget";
import { showForm } from "../markup/forms";
import { icon, type IconName } from "../icons";
import type { View } from "./view";

type Shown = Exclude<CallOutcome, "not-run">;

const ICONS: Record<Shown, IconName> = {
  waiting: "question",
  running: "spinner",
  done: "check",
  failed: "cross",
  unknown: "warning",
  declined: "minus",
};

/** A longer result would fill the panel, and take seconds to lay out. */
const REMARK_CHARS = 2000;

const clipped = (text: string) =>
  text.length > REMARK_CHARS ? `${text.slice(0, REMARK_CHARS).toWellFormed()}…` : text;

const inOneLine = (details: readonly Detail[]) =>
  details.map(({ label, value }) => `${label}: ${value}`).join(" · ");

const field = ({ label, value, record = [] }: Field) => html`
  <div>
    <dt>${label}</dt>
    <dd>
      <bdi>${value}</bdi>
      ${record.length > 0 ? html`<small>${inOneLine(record)}</small>` : nothing}
    </dd>
  </div>
`;

const fieldList = ({ fields }: CallCard) =>
  fields.length > 0 ? html`<dl>${fields.map(field)}</dl>` : nothing;

/** A page's answer in words. Data is for the model, and means little to a visitor. */
function remarkOf(part: ToolPart, { state, tools }: View): string | undefined {
  const text =
    outcomeOfCall(part) === "done"
      ? resultText({ content: part.output?.content.filter(isForVisitor) ?? [] })
      : failureText(part, state);
  if (!text || /^\s*[[{]/.test(text)) return undefined;
  // A result is written for the model, and may name the tool to call next.
  const known = [...tools, ...state.messages.flatMap((message) => message.tools ?? [])];
  return withLabels(clipped(text), (name) => known.find((tool) => tool.name === name));
}

function approval({ id, name }: ToolPart, card: CallCard, { state, words: { say }, act }: View) {
  const isRisky = isMarkedRisky(state.messages.at(-1)?.tools?.find((tool) => tool.name === name));
  return html`
    <div
      part="approval"
      class="approval ${isRisky ? "risky" : ""}"
      role="group"
      aria-labelledby="asking asked"
      tabindex="-1"
    >
      <p id="asking" class="eyebrow">${say("ui.call.waiting")}</p>
      <h3 id="asked">${card.title}</h3>
      ${card.description ? html`<p class="soft">${card.description}</p>` : nothing} ${fieldList(card)}
      <slot name="approval-${name}"></slot>
      <div class="buttons">
        <button class="quiet" @click=${() => act.decline(id)}>${say("ui.decline")}</button>
        <button class="primary" @click=${() => act.approve(id)}>${say("ui.allow")}</button>
      </div>
    </div>
  `;
}

function awaitedForm({ name }: ToolPart, card: CallCard, { options, words: { say }, act }: View) {
  function show(): void {
    // The panel may be covering the form.
    if (!options.inline) act.close();
    // After the launcher has taken the focus.
    requestAnimationFrame(() => showForm(name));
  }
  return html`
    <div part="approval" class="awaited">
      <p class="eyebrow">${say("ui.form.waiting")}</p>
      <h3>${card.title}</h3>
      <p class="soft">${say("ui.form.explanation")}</p>
      <div class="buttons"><button class="primary" @click=${show}>${say("ui.form.show")}</button></div>
    </div>
  `;
}

function receipt(part: ToolPart, outcome: Shown, card: CallCard, view: View) {
  const remark = remarkOf(part, view);
  const brief = remark ?? inOneLine(card.fields);
  const line = html`
    <span class="mark">${icon(ICONS[outcome])}</span>
    <b>${card.title}</b>
    <span class="outcome">${view.words.say(`ui.call.${outcome}`)}</span>
    ${brief ? html`<span class="brief">${brief}</span>` : nothing}
  `;
  return html`<div part="action ${outcome}">
    ${
      brief
        ? html`<details>
            <summary class="line">${line}</summary>
            ${fieldList(card)}
          </details>`
        : html`<div class="line">${line}</div>`
    }
  </div>`;
}

/** A call, drawn from what really happened and never from the model's words. One that a check held back is left out. */
export function call(part: ToolPart, view: View) {
  const { state, words } = view;
  const outcome = outcomeOfCall(part);
  if (outcome === "not-run") return nothing;
  const describe = () => describeCall(part, state, words.table);
  // Keyed, so that one question's buttons never become the next one's.
  if (state.approval?.id === part.id) return keyed(part.id, approval(part, describe(), view));
  if (state.awaitsSubmit?.id === part.id) return awaitedForm(part, describe(), view);
  return guard([part, words, view.tools], () => receipt(part, outcome, describe(), view));
}
