import { html, nothing } from "lit";
import { icon } from "./icons";
import { textOf, type Language, type UiCode } from "./wording";

interface Launcher {
  readonly open: boolean;
  /** What the closed panel wants the visitor to know. */
  readonly notice?: UiCode;
  readonly language: Language;
  readonly onPress: () => void;
  readonly onApproach: () => void;
}

export const launcher = ({ open, notice, language, onPress, onApproach }: Launcher) => html`
  <div class="dock">
    <span id="notice" role="status"
      >${notice ? html`<span part="notice">${textOf(language, notice)}</span>` : nothing}</span
    >
    <button
      part="launcher"
      aria-label=${textOf(language, open ? "ui.close" : "ui.open")}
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
