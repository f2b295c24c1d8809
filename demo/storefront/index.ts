import { deepCompareStrict } from "@cfworker/json-schema";
import { distinctUntilKeyChanged } from "rxjs";
import { byId, watch } from "../dom";
import type { Shop } from "../shop";
import { countOf } from "../shop/cart";
import { CURRENCIES } from "../shop/catalogue";
import lamps from "./lamps.svg?raw";
import { renderPage } from "./pages";
import type { Act } from "./parts";

export function mountStorefront(shop: Shop): void {
  const main = byId("page", HTMLElement);
  const currency = byId("currency", HTMLSelectElement);
  const theme = byId("theme", HTMLButtonElement);
  const act: Act =
    (name, input = {}) =>
    () =>
      shop.call({ name, input });

  document.body.insertAdjacentHTML("beforeend", lamps);
  currency.append(...Object.keys(CURRENCIES).map((code) => new Option(code)));
  currency.onchange = () => shop.call({ name: "set_currency", input: { currency: currency.value } });
  byId("home", HTMLButtonElement).onclick = act("search_products");
  byId("cart", HTMLButtonElement).onclick = act("open_cart");

  watch(shop.state$, (state) => {
    const dark = state.theme === "dark";
    document.documentElement.dataset.theme = state.theme;
    theme.ariaPressed = String(dark);
    theme.onclick = act("set_theme", { theme: dark ? "light" : "dark" });
    currency.value = state.currency;
    byId("count", HTMLElement).textContent = String(countOf(state.cart));

    // The page is drawn anew, so the keyboard's place in it has to be put back.
    const focused = main.querySelector(":focus");
    main.replaceChildren(renderPage(state, act));
    if (focused) (document.getElementById(focused.id) ?? main).focus({ preventScroll: true });
  });
  // A swatch opens the same page again, which must not scroll.
  watch(shop.state$.pipe(distinctUntilKeyChanged("page", deepCompareStrict)), () =>
    main.parentElement?.scrollTo(0, 0),
  );
}
