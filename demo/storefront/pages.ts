import { h } from "../dom";
import { COLORS, LAMPS, price, type LampId } from "../shop/catalogue";
import { findLamps } from "../shop/search";
import type { ShopState } from "../shop/state";
import { cartPage } from "./cart-page";
import { allLamps, art, type Act } from "./parts";

export function renderPage(state: ShopState, act: Act): HTMLElement {
  const { page } = state;
  if (page.name === "lamps") return lampsPage(state, page.query, act);
  return page.name === "product" ? productPage(state, page.product, act) : cartPage(state, act);
}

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
  const { name, dollars, blurb, material, centimetres, stars } = LAMPS[product];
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
    h("small", {}, `${material} · ${centimetres} cm tall · ${stars} stars`),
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
