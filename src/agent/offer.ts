import type { ProviderTool } from "../types/provider";
import { callsOf, type Conversation } from "./history";
import type { Ranking } from "./ranking";
import type { Listing } from "./tools";

export interface Offer {
  readonly tools: readonly ProviderTool[];
  readonly lastingTools: number;
}

export const isDelegate = (name: string): boolean => name.startsWith("delegate_to_");

/** The first of each list, then the second of each, so that none crowds out another. */
const inTurns = (...lists: (readonly string[])[]): string[] =>
  lists
    .flatMap((list) => list.map((name, place) => ({ name, place })))
    .sort((a, b) => a.place - b.place)
    .map(({ name }) => name);

function usable(names: Iterable<string>, listing: Listing, limit = Infinity): ProviderTool[] {
  const tools: ProviderTool[] = [];
  for (const name of new Set(names)) {
    if (tools.length >= limit) break;
    const tool = listing.get(name);
    if (tool) tools.push(tool);
  }
  return tools;
}

/** Chooses up to `limit` tools, ordered from stable to changing so that a prompt's opening can be reused. */
export function offering(
  listing: Listing,
  lasting: readonly string[],
  { past, current }: Conversation,
  ranking: Ranking,
): (limit: number) => Offer {
  const delegates = usable(listing.names.filter(isDelegate), listing).map(({ name }) => name);
  const used = [...callsOf(past.at(-1)), ...callsOf(current)].map(({ name }) => name).reverse();
  let ranks: ReturnType<Ranking> | undefined;

  return (limit) => {
    const all = usable([...lasting, ...listing.names], listing, limit + 1);
    if (all.length <= limit) return { tools: all, lastingTools: usable(lasting, listing).length };

    const { known, appeared } = (ranks ??= ranking(listing));
    const fixed = lasting.length + delegates.length <= limit / 2 ? lasting : lasting.filter(isDelegate);
    const wanted = [...delegates, ...fixed, ...inTurns(known, appeared, [...new Set(used)])];
    const chosen = new Set(
      usable(wanted, listing, Math.max(limit, delegates.length)).map(({ name }) => name),
    );
    const order = [...fixed, ...delegates, ...known, ...appeared].filter((name) => chosen.has(name));
    return { tools: usable(order, listing), lastingTools: usable(fixed, listing).length };
  };
}
