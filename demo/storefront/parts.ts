import { h } from "../dom";
import type { Color, LampId } from "../shop/catalogue";

/** Makes the click handler that calls one of the shop's tools. */
export type Act = (name: string, input?: Record<string, unknown>) => () => void;

export function art(product: LampId, color: Color) {
  const frame = h("span", { className: `art ${color}`, ariaHidden: "true" });
  frame.innerHTML = `<svg viewBox="0 0 240 200"><use href="#art-${product}" /></svg>`;
  return frame;
}

export const allLamps = (act: Act) =>
  h("button", { className: "link", onclick: act("search_products") }, "← All lamps");
