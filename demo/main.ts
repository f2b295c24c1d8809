import { createLocalAdapter, DEFAULT_MODEL } from "@webmcp-agents/local-agent";
import { webMcpTools } from "@webmcp-agents/local-agent/chat";
import { createAssistant } from "./chat/assistant";
import { mountComposer } from "./chat/composer";
import { mountLog } from "./chat/log";
import { mountModelCard } from "./chat/model-card";
import { byId, watch } from "./dom";
import { createShop, INSTRUCTIONS } from "./shop";
import { mountStorefront } from "./storefront";
import { registerTools } from "./storefront/webmcp";

/** Set by vite.config.ts where the demo does not start on the default model. */
declare const LOCAL_MODEL: { url: string; notice: string } | null;

const models = LOCAL_MODEL ? [LOCAL_MODEL.url, DEFAULT_MODEL] : [DEFAULT_MODEL];
const adapter = createLocalAdapter({ instructions: INSTRUCTIONS, model: models[0], models });
const shop = createShop();
mountStorefront(shop);
await registerTools(shop);

const chat = createAssistant(adapter, shop, webMcpTools());
mountModelCard(adapter, chat);
mountLog(chat);
mountComposer(adapter, chat, shop);
byId("notice", HTMLElement).textContent = LOCAL_MODEL?.notice ?? "";

watch(adapter.diagnostics$, console.debug);
