import { installWebMCP } from "@w3c/webmcp-polyfill";
import type { LocalAgentElement } from "./element";

/** Registers the tag, and gives the page a `document.modelContext` for its tools if the browser has none. */
export function define(element: typeof LocalAgentElement): void {
  installWebMCP();
  // On a server, Lit provides the registry.
  if (!customElements.get("local-agent")) customElements.define("local-agent", element);
}
