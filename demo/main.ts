import { createLocalAdapter, createTransformersProvider } from "@webmcp-agents/local-agent";
import { webMcpTools } from "@webmcp-agents/local-agent/chat";
import { distinctUntilKeyChanged, skip } from "rxjs";
import { createAssistant } from "./chat/assistant";
import { mountComposer } from "./chat/composer";
import { mountLog } from "./chat/log";
import { mountModelCard } from "./chat/model-card";
import { watch } from "./dom";
import { MODELS } from "./model-choices";
import { createShop, INSTRUCTIONS } from "./shop";
import { loadCart, saveCart } from "./shop/stored-cart";
import { mountStorefront } from "./storefront";
import { registerTools } from "./storefront/webmcp";

const adapter = createLocalAdapter({
  instructions: INSTRUCTIONS,
  // By default Chrome's built-in model would come first, and that one has never seen this shop.
  providers: [createTransformersProvider({ models: MODELS.map(({ id }) => id) })],
});

/** Exported for `npm run bench:demo`, which resets and reads it. */
export const shop = createShop(loadCart());
watch(shop.state$.pipe(distinctUntilKeyChanged("cart"), skip(1)), ({ cart }) => saveCart(cart));
mountStorefront(shop);
await registerTools(shop);

const chat = createAssistant(adapter, shop, webMcpTools());
mountModelCard(adapter, chat);
mountLog(chat, shop);
mountComposer(adapter, chat, shop);

watch(adapter.diagnostics$, console.debug);
