import type { ProviderTool } from "../../types/provider";
import { callsOf, type Conversation } from "../conversation";
import { shortenEnums } from "./shorten-enums";
import type { Ranking } from "./ranking";
import { DEFAULT_MAX_TOOLS } from "../settings";
import { stuckTools } from "./stuck-tools";
import { withoutTools, type ToolSet } from "./tool-set";

export interface ToolSelection {
  readonly tools: readonly ProviderTool[];
  readonly lastingTools: number;
}

/** The prompt's budget for each tool, about 110 tokens, which leaves room for the chat in a small context window. */
const CHARS_PER_TOOL = 450;

export const sizeOf = (tool: ProviderTool): number => JSON.stringify(tool).length;

export const isDelegate = (name: string): boolean => name.startsWith("delegate_to_");

/** The first of each list, then the second of each, so that none crowds out another. */
const interleave = (...lists: (readonly string[])[]): string[] =>
  lists
    .flatMap((list) => list.map((name, place) => ({ name, place })))
    .sort((a, b) => a.place - b.place)
    .map(({ name }) => name);

function usable(names: Iterable<string>, toolSet: ToolSet, limit = Infinity): ProviderTool[] {
  const tools: ProviderTool[] = [];
  for (const name of new Set(names)) {
    if (tools.length >= limit) break;
    const tool = toolSet.get(name);
    if (tool) tools.push(shortenEnums(tool));
  }
  return tools;
}

/** Passes over each tool that the budget has no room for. No tool is charged more than half, so none takes it all. */
function affordable(tools: readonly ProviderTool[], budget: number): ProviderTool[] {
  let left = budget;
  return tools.filter((tool) => {
    const cost = Math.min(sizeOf(tool), budget / 2);
    if (cost > left && !isDelegate(tool.name)) return false;
    left -= cost;
    return true;
  });
}

/** Chooses up to `limit` tools, ordered from stable to changing so that a prompt's prefix can be reused. */
export function toolSelector(
  pageTools: ToolSet,
  pageLasting: readonly string[],
  { past, current }: Conversation,
  ranking: Ranking,
  maxTools: number,
): (limit: number) => ToolSelection {
  const stuck = stuckTools(current.steps).filter((name) => !isDelegate(name));
  const toolSet = withoutTools(pageTools, stuck);
  const lasting = pageLasting.filter((name) => !stuck.includes(name));
  const delegates = usable(toolSet.names.filter(isDelegate), toolSet).map(({ name }) => name);
  const used = [...callsOf(past.at(-1)), ...callsOf(current)].map(({ name }) => name).reverse();
  const budget = CHARS_PER_TOOL * Math.max(maxTools, DEFAULT_MAX_TOOLS);
  let ranks: ReturnType<Ranking> | undefined;

  return (limit) => {
    const all = usable([...lasting, ...toolSet.names], toolSet, limit + 1);
    if (all.length <= limit && affordable(all, budget).length === all.length)
      return { tools: all, lastingTools: usable(lasting, toolSet).length };

    const { known, appeared } = (ranks ??= ranking(toolSet));
    const few = lasting.length + delegates.length <= limit / 2;
    const small = few && affordable(usable(lasting, toolSet), budget / 2).length === lasting.length;
    const fixed = small ? lasting : lasting.filter(isDelegate);
    const wanted = [...delegates, ...fixed, ...interleave(known, appeared, [...new Set(used)])];
    const chosen = new Set(
      affordable(usable(wanted, toolSet, Math.max(limit, delegates.length)), budget).map(({ name }) => name),
    );
    const order = [...fixed, ...delegates, ...known, ...appeared].filter((name) => chosen.has(name));
    return { tools: usable(order, toolSet), lastingTools: usable(fixed, toolSet).length };
  };
}
