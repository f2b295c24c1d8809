import { h } from "../dom";
import { MAX_QUANTITY, totalOf, type CartLine } from "../shop/cart";
import { COLORS, LAMPS, price, type Currency } from "../shop/catalogue";
import type { ShopState } from "../shop/state";
import { allLamps, art, type Act } from "./parts";

export function cartPage({ cart, currency, orders }: ShopState, act: Act) {
  const heading = [allLamps(act), h("h1", {}, "Your cart")];
  if (cart.length === 0) {
    const words = orders.length > 0 ? "Thank you. Your order is being packed." : "Nothing here yet.";
    return h("section", {}, ...heading, h("p", { className: "lede" }, words));
  }
  const lines = cart.map((line, at) => renderLine(line, `line-${at}`, currency, act));
  const checkout = h(
    "div",
    { className: "checkout" },
    h("strong", {}, `Total ${price(totalOf(cart), currency)}`),
    h("button", { className: "link", onclick: act("empty_cart") }, "Empty cart"),
    h("button", { className: "primary", onclick: act("place_order") }, "Place order"),
  );
  return h("section", {}, ...heading, h("ul", { className: "lines" }, ...lines), checkout);
}

/** The controls have ids so that the keyboard's place can be found again after a change. */
function renderLine({ product, color, quantity }: CartLine, id: string, currency: Currency, act: Act) {
  const { name, dollars } = LAMPS[product];
  const label = `${color} ${name}`;

  const colors = h(
    "select",
    { id: `${id}-color`, className: "quiet", ariaLabel: `Color of ${label}` },
    ...COLORS.map((each) => new Option(each, each, false, each === color)),
  );
  colors.onchange = () => act("choose_color", { product, from: color, color: colors.value })();

  const step = (word: string, sign: string, to: number) =>
    h(
      "button",
      {
        id: `${id}-${word}`,
        ariaLabel: `One ${word} ${label}`,
        disabled: to < 1 || to > MAX_QUANTITY,
        onclick: act("set_quantity", { product, color, quantity: to }),
      },
      sign,
    );
  const stepper = h(
    "span",
    { className: "stepper" },
    step("less", "−", quantity - 1),
    h("output", { ariaLabel: `Quantity of ${label}` }, String(quantity)),
    step("more", "+", quantity + 1),
  );

  const remove = act("remove_from_cart", { product, color });
  return h(
    "li",
    {},
    art(product, color),
    h("strong", {}, name),
    h("span", { className: "price" }, price(dollars * quantity, currency)),
    h(
      "div",
      { className: "controls" },
      colors,
      stepper,
      h("button", { className: "link", ariaLabel: `Remove ${label}`, onclick: remove }, "Remove"),
    ),
  );
}
