import { DEFAULT_MODEL, PAGE_MODEL } from "@webmcp-agents/local-agent";

/** Set by vite.config.ts, which serves the tuned model. */
declare const LOCAL_MODEL: { url: string };

/** What the picker offers. The demo starts on the first. */
export const MODELS = [
  {
    id: LOCAL_MODEL.url,
    label: "Tuned for this shop",
    brief: "The page model, trained further on this shop's own chats with “local-agent tune”.",
  },
  {
    id: PAGE_MODEL,
    label: "Page model, untuned",
    brief: "Granite 350M, trained to work web pages, as any site gets it. It has never seen this shop.",
  },
  {
    id: DEFAULT_MODEL,
    label: "Qwen3 0.6B",
    brief: "A larger, general model that can call tools. It has never seen this shop.",
  },
];
