import type { ElementOptions } from "@webmcp-agents/local-agent/element";
import { INSTRUCTIONS, type Shop } from "./shop";
import { describeLines, totalOf } from "./shop/cart";
import { price } from "./shop/catalogue";
import type { ShopState } from "./shop/state";

export const SUGGESTIONS = {
  lamps: ["Switch me to euros", "Turn on dark mode", "Open the globe lamp"],
  product: ["Make it green", "What do buyers say?", "Add it to my cart"],
  cart: ["Place my order", "How long is delivery?", "Empty my cart"],
};

/** The shop vouches for its own tools, bar paying for a cart or emptying it. Any other script's tool has to ask. */
function isHarmless(shop: Shop, name: string): boolean {
  const tool = shop.tools().find((offered) => offered.name === name);
  return tool !== undefined && (!tool.annotations?.consequentialHint || shop.state().cart.length === 0);
}

export const optionsFor = (shop: Shop) =>
  ({
    instructions: INSTRUCTIONS,
    autoApprove: ({ name }) => isHarmless(shop, name),
    describePage: shop.describePage,
  }) satisfies Partial<ElementOptions>;

/** What the shop adds to the card that asks about an order, or about emptying the cart. */
export const describeStakes = ({ cart, currency }: ShopState): string =>
  `In the cart: ${describeLines(cart) || "nothing"} (${price(totalOf(cart), currency)}). This can't be undone.`;
