import { html, nothing } from "lit";
import { icon } from "./icons";
import type { UiCode, Words } from "./wording";

interface Launcher {
  readonly open: boolean;
  /** What the closed panel wants the visitor to know. */
  readonly notice?: UiCode;
  readonly words: Words;
  readonly onPress: () => void;
  readonly onApproach: () => void;
}

export const launcher = ({ open, notice, words: { say }, onPress, onApproach }: Launcher) => html`
  <div class="dock">
    <span id="notice" role="status"
      >${notice ? html`<span part="notice">${say(notice)}</span>` : nothing}</span
    >
    <button
      part="launcher"
      aria-label=${say(open ? "ui.close" : "ui.open")}
      aria-describedby="notice"
      aria-expanded=${open}
      aria-haspopup="dialog"
      @click=${onPress}
      @pointerenter=${onApproach}
    >
      ${open ? icon("down") : html`<slot name="icon">${icon("chat")}</slot>`}
      ${notice ? html`<i class="badge"></i>` : nothing}
    </button>
  </div>
`;
