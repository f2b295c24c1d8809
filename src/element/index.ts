import { define } from "./define";
import { LocalAgentElement } from "./element";

export { LocalAgentElement };
export type { ElementOptions, NamedModel } from "./options";
export type { ElementWording } from "./wording";

declare global {
  interface HTMLElementTagNameMap {
    "local-agent": LocalAgentElement;
  }
}

define(LocalAgentElement);
