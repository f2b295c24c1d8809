import type { LocalAdapter } from "@webmcp-agents/local-agent";
import { createChat, type Chat, type Tools } from "@webmcp-agents/local-agent/chat";
import type { Shop } from "../shop";

/** The shop vouches for its own tools, bar paying for a cart or emptying it. Any other script's tool has to ask. */
function isHarmless(shop: Shop, name: string): boolean {
  const tool = shop.tools().find((offered) => offered.name === name);
  return tool !== undefined && (!tool.annotations?.consequentialHint || shop.state().cart.length === 0);
}

export const createAssistant = (adapter: LocalAdapter, shop: Shop, tools: Tools): Chat =>
  createChat({
    adapter,
    tools,
    autoApprove: ({ name }) => isHarmless(shop, name),
    describePage: shop.describePage,
  });
