const isUsable = (element: Element | null | undefined): element is HTMLElement =>
  element instanceof HTMLElement && element.getClientRects().length > 0 && !element.matches(":disabled");

/** Focuses what most needs the visitor. A card takes the focus itself, so that a stray Enter presses nothing. */
function focusNext(root: ShadowRoot): void {
  // On a touch screen the message box would bring up the keyboard, over the conversation.
  const typing = matchMedia("(pointer: coarse)").matches ? [] : ["textarea"];
  [".removal", ".sheet", ".approval", ".setup", ...typing, "[part=panel]", "[part=launcher]"]
    .map((selector) => root.querySelector(selector))
    .find(isUsable)
    ?.focus({ preventScroll: true });
}

/** Draws, and sees that the keyboard keeps a place in the element if it had one. It never takes focus from the page. */
export function keepingFocus(root: ShadowRoot, draw: () => void, wanted: boolean): void {
  const focused = root.activeElement;
  const asked = root.querySelector(".approval");
  draw();
  const question = root.querySelector(".approval");
  const isTyping = focused instanceof HTMLTextAreaElement && focused.value !== "";
  const isNewlyAsked = question !== null && question !== asked && !isTyping;
  if (wanted || (focused && (isNewlyAsked || !isUsable(focused)))) focusNext(root);
}
