import { h } from "../dom";
import { totalOf } from "../shop/cart";
import { COLORS, LAMPS, price, type Color, type LampId } from "../shop/catalogue";
import { findLamps } from "../shop/search";
import type { ShopState } from "../shop/state";

/** Makes the click handler that calls one of the shop's tools. */
export type Act = (name: string, input?: Record<string, unknown>) => () => void;

export function renderPage(state: ShopState, act: Act): HTMLElement {
  const { page } = state;
  if (page.name === "lamps") return lampsPage(state, page.query, act);
  return page.name === "product" ? productPage(state, page.product, act) : cartPage(state, act);
}

function art(product: LampId, color: Color) {
  const frame = h("span", { className: `art ${color}`, ariaHidden: "true" });
  frame.innerHTML = `<svg viewBox="0 0 240 200"><use href="#art-${product}" /></svg>`;
  return frame;
}

const allLamps = (act: Act) =>
  h("button", { className: "link", onclick: act("search_products", { query: "" }) }, "← All lamps");

function lampsPage({ colors, currency }: ShopState, query: string, act: Act) {
  const cards = findLamps(query).map((product) => {
    const { name, dollars, kind, material } = LAMPS[product];
    return h(
      "button",
      { className: "card", onclick: act("open_product", { product }) },
      art(product, colors[product]),
      h("strong", {}, name),
      h("span", { className: "price" }, price(dollars, currency)),
      h("small", {}, `${kind} · ${material}`),
    );
  });
  const heading = query
    ? [allLamps(act), h("h1", {}, `${cards.length > 0 ? "Lamps" : "Nothing"} for “${query}”`)]
    : [
        h("h1", {}, "Small lamps for ", h("em", {}, "long evenings.")),
        h("p", { className: "lede" }, "Six shapes, four colors. Try dark mode to see them lit."),
      ];
  return h("section", {}, ...heading, h("div", { className: "grid" }, ...cards));
}

function productPage({ colors, currency }: ShopState, product: LampId, act: Act) {
  const { name, dollars, blurb, material, centimetres } = LAMPS[product];
  const swatches = COLORS.map((color) =>
    h("button", {
      id: `swatch-${color}`,
      className: `swatch ${color}`,
      ariaLabel: color,
      ariaPressed: String(color === colors[product]),
      onclick: act("open_product", { product, color }),
    }),
  );
  const about = h(
    "div",
    {},
    h("h1", {}, name),
    h("p", { className: "price" }, price(dollars, currency)),
    h("p", { className: "lede" }, blurb),
    h("small", {}, `${material} · ${centimetres} cm tall`),
    h("div", { className: "swatches", role: "group", ariaLabel: "Color" }, ...swatches),
    h("button", { id: "add", className: "primary", onclick: act("add_to_cart", { product }) }, "Add to cart"),
  );
  return h(
    "section",
    {},
    allLamps(act),
    h("div", { className: "product" }, art(product, colors[product]), about),
  );
}

function cartPage({ cart, currency, orders }: ShopState, act: Act) {
  const heading = [allLamps(act), h("h1", {}, "Your cart")];
  if (cart.length === 0) {
    const words = orders.length > 0 ? "Thank you. Your order is being packed." : "Nothing here yet.";
    return h("section", {}, ...heading, h("p", { className: "lede" }, words));
  }
  const lines = cart.map(({ product, color, quantity }) => {
    const { name, dollars } = LAMPS[product];
    const remove = act("remove_from_cart", { product, color });
    return h(
      "li",
      {},
      art(product, color),
      h("div", {}, h("strong", {}, name), h("small", {}, `${color} × ${quantity}`)),
      h("span", { className: "price" }, price(dollars * quantity, currency)),
      h("button", { className: "link", ariaLabel: `Remove ${color} ${name}`, onclick: remove }, "Remove"),
    );
  });
  const checkout = h(
    "div",
    { className: "checkout" },
    h("strong", {}, `Total ${price(totalOf(cart), currency)}`),
    h("button", { className: "primary", onclick: act("place_order") }, "Place order"),
  );
  return h("section", {}, ...heading, h("ul", { className: "lines" }, ...lines), checkout);
}
