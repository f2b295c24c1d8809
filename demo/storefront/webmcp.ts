import type { ToolDescriptor } from "@webmcp-agents/local-agent";
import { watch } from "../dom";
import type { Shop } from "../shop";

/** Keeps the current page's tools registered, for the element and for any agent that the browser brings. */
export function registerTools(shop: Shop): void {
  const registered = new Map<string, AbortController>();

  function register(tool: ToolDescriptor): void {
    const registration = new AbortController();
    const execute = (input: Record<string, unknown>) => shop.call({ name: tool.name, input });
    registered.set(tool.name, registration);
    document.modelContext
      ?.registerTool({ ...tool, execute }, { signal: registration.signal })
      .catch(console.warn);
  }

  watch(shop.state$, () => {
    const tools = shop.tools();
    for (const [name, registration] of registered) {
      if (tools.some((tool) => tool.name === name)) continue;
      registration.abort();
      registered.delete(name);
    }
    tools.filter(({ name }) => !registered.has(name)).forEach(register);
  });
}
