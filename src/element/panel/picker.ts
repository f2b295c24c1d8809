import { html, nothing } from "lit";
import { live } from "lit/directives/live.js";
import { icon } from "../icons";
import { sizeIn, type View } from "./view";

type Choice = View["models"][number];

/** The adapter refuses a change of model while it works. */
export const isBusy = ({ state, status }: View): boolean =>
  state.running || status.state === "downloading" || status.state === "loading";

/** A model as the site names it, or else as the library does. */
export function describeChoice(choice: Choice, { options, words }: View) {
  const named = options.models?.filter((each) => typeof each !== "string").find(({ id }) => id === choice.id);
  const own = words.reword(choice.sentence, choice.brief);
  // A folder has no name but its URL, whose last part reads best.
  const label = choice.label === choice.id ? choice.id.split("/").findLast(Boolean) : choice.label;
  return {
    label: named?.label ?? label,
    brief: choice.unavailable ? own : (named?.brief ?? own),
    size: choice.bytes ? sizeIn(words.lang, choice.bytes) : undefined,
  };
}

/** The compact picker, for where there is a choice to make. */
export function picker(view: View) {
  const { models, words, local, act } = view;
  if (models.length < 2) return nothing;
  const option = (choice: Choice) => {
    const { label, size } = describeChoice(choice, view);
    return html`<option
      value=${choice.id}
      .selected=${live(!!choice.selected)}
      ?disabled=${choice.unavailable}
    >
      ${[label, size].filter(Boolean).join(" · ")}
    </option>`;
  };
  return html`
    <div class="picker">
      <select
        aria-label=${words.say("ui.model")}
        @change=${({ target }: Event) => act.select((target as HTMLSelectElement).value)}
      >
        ${models.map(option)}</select
      >${icon("down")}
    </div>
    ${local.problem ? html`<p class="problem" role="alert">${words.say(local.problem)}</p>` : nothing}
  `;
}
