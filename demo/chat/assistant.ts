import type { LocalAdapter } from "@webmcp-agents/local-agent";
import { createChat, type Chat, type Tools } from "@webmcp-agents/local-agent/chat";
import { describePage, type Shop } from "../shop";
import { OPENING_STATE } from "../shop/state";

export const createAssistant = (adapter: LocalAdapter, shop: Shop, tools: Tools): Chat =>
  createChat({
    adapter,
    tools,
    // The shop vouches for its own tools, bar the order. Any other tool on the page still has to ask.
    autoApprove: (call) =>
      shop.tools().some(({ name, annotations }) => name === call.name && !annotations?.consequentialHint),
    describePage(before) {
      const page = describePage(shop.state());
      return before || page !== describePage(OPENING_STATE) ? page : undefined;
    },
  });
