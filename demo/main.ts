import { createLocalAdapter, DEFAULT_MODEL } from "@webmcp-agents/local-agent";
import { exhaustMap, filter } from "rxjs";
import { createAssistant } from "./chat/assistant";
import { mountComposer } from "./chat/composer";
import { mountLog } from "./chat/log";
import { mountModelCard } from "./chat/model-card";
import { byId, watch } from "./dom";
import { createShop, INSTRUCTIONS } from "./shop";
import { mountStorefront } from "./storefront";

/** Set by vite.config.ts where the demo does not start on the default model. */
declare const LOCAL_MODEL: { url: string; notice: string } | null;

const models = LOCAL_MODEL ? [LOCAL_MODEL.url, DEFAULT_MODEL] : [DEFAULT_MODEL];
const adapter = createLocalAdapter({ instructions: INSTRUCTIONS, model: models[0], models });
const shop = createShop();
const assistant = createAssistant(adapter, shop);

mountStorefront(shop);
mountModelCard(adapter, assistant);
mountLog(assistant);
mountComposer(adapter, assistant, shop);
byId("notice", HTMLElement).textContent = LOCAL_MODEL?.notice ?? "";

// The model reads the instructions and tools while the visitor is still typing.
adapter.status$
  .pipe(
    filter(({ state }) => state === "ready"),
    exhaustMap(() => adapter.warm({ tools: shop.tools() }).catch(console.warn)),
  )
  .subscribe();

watch(adapter.diagnostics$, console.debug);
