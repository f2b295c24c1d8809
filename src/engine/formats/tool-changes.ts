import type { Prompt, ProviderTool } from "../../types/provider";

/** The tools that were on offer from the message at one index onwards. */
interface Offered {
  readonly from: number;
  readonly tools: readonly ProviderTool[];
}

/** A prompt, and the tools that were on offer at each point of it. The first are listed in the system turn. */
export interface ToolHistory {
  readonly prompt: Prompt;
  readonly offers: readonly [Offered, ...Offered[]];
}

export interface ToolChange {
  /** New tools, and those whose description or schema is new. */
  readonly added: readonly ProviderTool[];
  readonly gone: readonly string[];
}

const definition = ({ name, description, parameters }: ProviderTool) =>
  JSON.stringify([name, description, parameters]);

function difference(before: readonly ProviderTool[], after: readonly ProviderTool[]): ToolChange {
  const known = new Set(before.map(definition));
  return {
    added: after.filter((tool) => !known.has(definition(tool))),
    gone: before.map(({ name }) => name).filter((name) => !after.some((tool) => tool.name === name)),
  };
}

export const freshHistory = (prompt: Prompt): ToolHistory => ({
  prompt,
  offers: [{ from: -1, tools: prompt.tools }],
});

/** Keeps what `earlier` says of the messages that `prompt` shares with it, and puts the current tools at the last one. */
export function continueHistory(earlier: ToolHistory | undefined, prompt: Prompt): ToolHistory {
  if (earlier?.prompt.system !== prompt.system) return freshHistory(prompt);
  const last = prompt.messages.length - 1;
  const shared = prompt.messages.findIndex(({ role, content }, at) => {
    const old = earlier.prompt.messages[at];
    return at === last || old?.role !== role || old.content !== content;
  });
  const [first, ...later] = earlier.offers;
  const kept = later.filter(({ from }) => from < shared);
  const { tools } = kept.at(-1) ?? first;
  // A new request with mostly other tools, as after a new ranking, reads better without the old ones.
  const turnedOver =
    prompt.messages[last]?.role === "user" && difference(tools, prompt.tools).gone.length > tools.length / 2;
  if (shared < 1 || turnedOver) return freshHistory(prompt);
  return { prompt, offers: [first, ...kept, { from: last, tools: prompt.tools }] };
}

export function changeAt({ offers }: ToolHistory, at: number): ToolChange {
  const index = offers.findIndex(({ from }) => from === at);
  return index < 1 ? { added: [], gone: [] } : difference(offers[index - 1]!.tools, offers[index]!.tools);
}
