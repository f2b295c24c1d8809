import { describeLines } from "./cart";
import { LAMPS } from "./catalogue";
import { OPENING_STATE, type Page, type ShopState } from "./state";

function nameOf(page: Page): string {
  if (page.name === "product") return `the ${LAMPS[page.product].name}`;
  return page.name === "cart" ? "my cart" : "the list of lamps";
}

/** The cart is part of the note because the model never sees what the visitor adds by hand. */
const noteFor = ({ page, cart }: ShopState) =>
  `I am looking at ${nameOf(page)}. My cart ${cart.length > 0 ? `has ${describeLines(cart)}` : "is empty"}.`;

/** Tells the model what "it" and "this" mean. A visitor who has done nothing yet needs no note. */
export function pageNote(state: ShopState, before: string | undefined): string | undefined {
  const note = noteFor(state);
  return before || note !== noteFor(OPENING_STATE) ? note : undefined;
}
