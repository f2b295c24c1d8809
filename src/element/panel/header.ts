import { html, nothing } from "lit";
import { icon, type IconName } from "../icons";
import { headingOf, whereFrom, type View } from "./view";

export function statusLine({ status, words }: View): string {
  if (status.state === "ready") return status.provider ? whereFrom(words, status.provider) : "";
  const isChecking = status.state === "loading" && status.progress === undefined;
  return words.say(isChecking ? "ui.status.checking" : `ui.status.${status.state}`);
}

const iconButton = (name: IconName, label: string, onPress: () => void) =>
  html`<button class="tool" aria-label=${label} title=${label} @click=${onPress}>${icon(name)}</button>`;

export function header(view: View) {
  const { options, words, state, local, act } = view;
  const { say } = words;
  const inChat = local.screen === "chat";
  const titles = { chat: headingOf(view), settings: say("ui.settings"), debug: "Trace" };
  return html`
    <div part="header">
      ${
        inChat
          ? html`<span part="avatar"><slot name="avatar">${icon("spark")}</slot></span>`
          : iconButton("back", say("ui.back"), () => act.show("chat"))
      }
      <div class="titles">
        <h2>${titles[local.screen]}</h2>
        <p part="status" role="status"><bdi>${statusLine(view)}</bdi></p>
      </div>
      ${inChat && state.messages.length > 0 ? iconButton("clear", say("ui.clear"), act.clear) : nothing}
      ${inChat && options.debug ? iconButton("code", titles.debug, () => act.show("debug")) : nothing}
      ${inChat ? iconButton("settings", titles.settings, () => act.show("settings")) : nothing}
      ${options.inline ? nothing : iconButton("cross", say("ui.close"), act.close)}
    </div>
  `;
}
