import { html, nothing } from "lit";
import { live } from "lit/directives/live.js";
import { repeat } from "lit/directives/repeat.js";
import { labelOf } from "../../agent/tools/label";
import { isMarkedRisky } from "../../agent/tools/risk";
import { icon } from "../icons";
import { canAnswer, type View } from "./view";

/** Safari ends a composition before the Enter that confirmed it, which it marks only with this code. */
const COMPOSING = 229;

const SUGGESTED_TOOLS = 3;

const defaultSuggestions = ({ tools }: View): string[] =>
  [...new Set(tools.filter((tool) => !isMarkedRisky(tool)).map(labelOf))].slice(0, SUGGESTED_TOOLS);

function suggestions(view: View) {
  const { options, state, words, act } = view;
  const texts = options.suggestions ?? (state.messages.length === 0 ? defaultSuggestions(view) : []);
  if (texts.length === 0 || state.running || !canAnswer(view)) return nothing;
  const chip = (text: string) =>
    html`<button part="suggestion" @click=${() => act.send(text)}>${text}</button>`;
  return html`<div class="suggestions" role="group" aria-label=${words.say("ui.suggestions")}>
    ${repeat(new Set(texts), (text) => text, chip)}
  </div>`;
}

export function composer(view: View) {
  const { status, state, local, words, act } = view;
  const { say } = words;
  if (status.state === "unavailable" && !state.running) return nothing;
  const isBlank = local.draft.trim() === "";

  function submit(event: Event): void {
    event.preventDefault();
    if (isBlank) return;
    if (canAnswer(view)) {
      act.type("");
      act.send(local.draft);
    } else {
      // The draft stays, and the card says what has to happen first.
      ((event.target as Node).getRootNode() as ShadowRoot).querySelector<HTMLElement>(".setup")?.focus();
    }
  }

  function onKey(event: KeyboardEvent): void {
    // eslint-disable-next-line @typescript-eslint/no-deprecated -- nothing else tells, in Safari
    const isComposing = event.isComposing || event.keyCode === COMPOSING;
    if (event.key === "Enter" && !event.shiftKey && !isComposing) submit(event);
  }

  const stop = html`<button part="stop" type="button" aria-label=${say("ui.stop")} @click=${act.stop}>
    ${icon("stop")}
  </button>`;
  const send = html`<button part="send" aria-label=${say("ui.send")} ?disabled=${isBlank || !canAnswer(view)}>
    ${icon("send")}
  </button>`;
  return html`
    ${suggestions(view)}
    <form part="composer" @submit=${submit}>
      <div class="draft" data-text=${local.draft}>
        <textarea
          rows="1"
          dir=${isBlank ? nothing : "auto"}
          enterkeyhint="send"
          aria-label=${say("ui.message")}
          placeholder=${say("ui.placeholder")}
          .value=${live(local.draft)}
          @input=${({ target }: Event) => act.type((target as HTMLTextAreaElement).value)}
          @keydown=${onKey}
        ></textarea>
      </div>
      ${state.running ? stop : nothing} ${state.running && isBlank ? nothing : send}
    </form>
    <p part="footnote">${say("ui.caution")}</p>
  `;
}
