import { LocalAgentElement } from "@webmcp-agents/local-agent/element";
import { distinctUntilKeyChanged, fromEvent, startWith, skip } from "rxjs";
import { describeStakes, optionsFor, SUGGESTIONS } from "./assistant";
import { byId, watch } from "./dom";
import { MODELS } from "./model-choices";
import { createShop } from "./shop";
import { loadCart, saveCart } from "./shop/stored-cart";
import { mountStorefront } from "./storefront";
import { registerTools } from "./storefront/webmcp";

/** Exported for `npm run bench:demo`, which resets and reads it. */
export const shop = createShop(loadCart());
watch(shop.state$.pipe(distinctUntilKeyChanged("cart"), skip(1)), ({ cart }) => saveCart(cart));
mountStorefront(shop);
registerTools(shop);

const assistant = byId("assistant", LocalAgentElement);
Object.assign(assistant, optionsFor(shop));
assistant.models = MODELS;
assistant.debug = new URLSearchParams(location.search).has("debug");

watch(shop.state$, (state) => {
  assistant.suggestions = SUGGESTIONS[state.page.name];
  // The cart can still be changed by hand while a question waits, and the question must not go stale.
  for (const stakes of assistant.querySelectorAll(".stakes")) stakes.textContent = describeStakes(state);
});

// Beside the shop where there is room, and otherwise behind its launcher.
const wide = matchMedia("(width >= 860px)");
watch(fromEvent(wide, "change").pipe(startWith(undefined)), () => (assistant.inline = wide.matches));
