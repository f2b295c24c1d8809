import { html, nothing } from "lit";
import { keyed } from "lit/directives/keyed.js";
import { repeat } from "lit/directives/repeat.js";
import { describeCall, outcomeOfCall, type ChatMessage, type ChatState } from "../../chat";
import type { MessagePart } from "../../types/widget";
import { icon } from "../icons";
import type { UiCode } from "../wording";
import { call } from "./call";
import { headingOf, whereFrom, type View } from "./view";

/** A person's message and the steps of the reply to it. */
function exchangesOf(messages: readonly ChatMessage[]): [ChatMessage, ...ChatMessage[]][] {
  const exchanges: [ChatMessage, ...ChatMessage[]][] = [];
  for (const message of messages) {
    if (message.role === "user" || exchanges.length === 0) exchanges.push([message]);
    else exchanges.at(-1)?.push(message);
  }
  return exchanges;
}

/** The element's own word on a reply in which nothing was changed, whatever the model may claim. */
function verdictOn(parts: readonly MessagePart[], state: ChatState): UiCode | undefined {
  const ran = parts
    .filter((part) => part.type === "tool")
    .filter((part) => !["declined", "not-run"].includes(outcomeOfCall(part)));
  if (ran.length === 0) return "ui.no-action";
  return ran.some((part) => describeCall(part, state).changes) ? undefined : "ui.only-looked";
}

function caption(reply: readonly ChatMessage[], { state, words }: View) {
  const last = reply.at(-1);
  if (!last) return nothing;
  const verdict = verdictOn(
    reply.flatMap(({ parts }) => parts),
    state,
  );
  const sources = new Set(reply.flatMap(({ provider }) => (provider ? whereFrom(words, provider) : [])));
  const notes = [...(verdict ? [words.say(verdict)] : []), ...sources];
  return html`<p part="caption">${notes.join(" · ")}</p>`;
}

function message({ role, parts }: ChatMessage, isGrowing: boolean, view: View) {
  const speaker = role === "user" ? view.words.say("ui.you") : headingOf(view);
  return parts.map((part, at) => {
    if (part.type === "tool") return call(part, view);
    if (part.type !== "text" || !part.text.trim()) return nothing;
    // A screen reader is given a reply once, whole, as a new node in the log.
    const isStreaming = isGrowing && role === "assistant" && at === parts.length - 1;
    return keyed(
      isStreaming,
      html`<div class="said" aria-hidden=${isStreaming}>
        <span class="unseen">${speaker}:</span>
        <p part="message ${role}" dir="auto">${part.text.trim()}</p>
      </div>`,
    );
  });
}

function log(view: View) {
  const { messages, running } = view.state;
  const growing = running ? messages.at(-1) : undefined;
  return repeat(
    exchangesOf(messages),
    ([{ id }]) => id,
    (exchange) => html`
      <div class="exchange">
        ${exchange.map((each) => message(each, each === growing, view))}
        ${
          exchange.at(-1) === growing
            ? nothing
            : caption(
                exchange.filter(({ role }) => role === "assistant"),
                view,
              )
        }
      </div>
    `,
  );
}

function ending({ state, local, words: { say }, act }: View) {
  const { running, approval, awaitsSubmit, error, messages } = state;
  const retry = html`<button class="quiet" @click=${act.retry}>${say("ui.retry")}</button>`;
  if (error)
    return html`<div part="error">
      <p role="alert">${error}</p>
      ${retry}
    </div>`;
  if (!running)
    return local.stopped
      ? html`<div class="stopped">
          <p>${say("ui.stopped")}</p>
          ${retry}
        </div>`
      : nothing;
  const last = messages.at(-1);
  const isWriting = last?.role === "assistant" && last.parts.at(-1)?.type === "text";
  if (approval || awaitsSubmit || isWriting) return nothing;
  return html`<div class="working" role="img" aria-label=${say("ui.working")}><i></i><i></i><i></i></div>`;
}

const welcome = ({ words: { say } }: View) => html`
  <div part="welcome">
    <slot name="welcome">
      <span class="emblem">${icon("spark")}</span>
      <h3>${say("ui.greeting")}</h3>
      <p>${say("ui.introduction")}</p>
    </slot>
  </div>
`;

export const conversation = (view: View) => html`
  <div class="scroller" role="group" tabindex="0" aria-label=${view.words.say("ui.conversation")}>
    <div class="thread">
      ${view.state.messages.length === 0 && view.status.state !== "unavailable" ? welcome(view) : nothing}
      <div role="log">${log(view)}</div>
      ${ending(view)}
    </div>
  </div>
`;
