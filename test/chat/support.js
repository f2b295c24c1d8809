import { vi } from "vitest";
import { adapterOn, never, scripted, tool } from "../contract/support";

export const runnable = (name, more) => tool(name, { execute: vi.fn(() => `${name} ran`), ...more });

/** An adapter that plays `script`, a tool that changes the page, and one that only reads it. */
export function setUp(script, provider = scripted(script)) {
  const buy = runnable("buy");
  const look = runnable("look", { annotations: { readOnlyHint: true } });
  return { provider, buy, look, adapter: adapterOn(provider), tools: [buy, look] };
}

/** A line of a script that says `text` and then waits, until `rest` resolves if it is given. */
export const stalling =
  (text, rest = never()) =>
  async ({ onToken }) => {
    onToken(text);
    const more = await rest;
    onToken(more);
    return text + more;
  };

export const until = (check) => vi.waitFor(check, { timeout: 10_000, interval: 5 });

export const lastRead = (provider) => provider.prompts.at(-1).messages.map(({ content }) => content);
