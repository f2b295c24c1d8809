import { leavesOf, type Slot } from "../slots";
import { MOST_WEIGHED, type Brief } from "./brief";
import { cuesFor, peersFor, unusedIds, type Rest } from "./claims";
import { DEMAND, demandFor, strongest, type Demand } from "./demand";
import { areListed } from "./setting";

/** What to take off the logit of stopping, and of going on. */
export interface Odds {
  readonly stop: number;
  readonly more: number;
}

/** What it costs to stop while a slot is in this much demand. */
const STOPPING: Record<Demand, number> = { 0: 0, 1: 0, 2: 2, 3: 7 };
const GUESSING = 1;
/** For each word of the request that speaks of a member, up to two. */
const CUE = 3;

/** The optional members that may come next, and what each costs. Guesses wait until all that was said has its place. */
export async function nextMembers(open: readonly Slot[], rest: Rest, brief: Brief, isEmpty: boolean) {
  // What the call before was given, this one probably needs too.
  const demands = open.map((slot) =>
    strongest([demandFor(slot, rest, brief), rest.taken.has(slot) ? DEMAND.likely : DEMAND.none]),
  );
  const most = strongest(demands);
  const isGuess = most < DEMAND.likely;
  // A change needs at least one value to change to, and a choice can be meant without being said.
  const mustGuess = isGuess && isEmpty && !brief.option.profile.looks;
  const costOf = (slot: Slot) => {
    const pull = CUE * Math.min(cuesFor(slot, rest).length, 2);
    return isGuess ? GUESSING - pull / 2 : -pull;
  };
  const offered = open.filter((_, at) => mustGuess || (demands[at] === most && most > DEMAND.none));
  const members = offered.map((slot) => ({ slot, cost: costOf(slot) }));
  return { stop: STOPPING[mustGuess ? DEMAND.likely : most], members: await byMeaning(members, rest, brief) };
}

/** Where several members take a code for a name, the model goes for the first. It is asked the other way round too. */
async function byMeaning(members: { slot: Slot; cost: number }[], rest: Rest, { support }: Brief) {
  const name = rest.mentions.find(({ kind }) => kind === "name")?.readings[0];
  const coded = members.filter(({ slot }) => leavesOf([slot]).some(({ kind }) => kind === "code"));
  if (name === undefined || coded.length < 2 || coded.length > MOST_WEIGHED) return members;
  const supports: number[] = [];
  for (const { slot } of coded) supports.push(await support(slot, name));
  const behind = new Map(coded.map(({ slot }, at) => [slot, Math.max(...supports) - supports[at]!]));
  return members.map(({ slot, cost }) => ({ slot, cost: cost + 2 * (behind.get(slot) ?? 0) }));
}

export function oddsOfAnotherItem(item: Slot, rest: Rest, brief: Brief): Odds {
  const demand = demandFor(item, rest, brief);
  const from = rest.taken.get(item)?.from;
  const isListedOn = from && rest.mentions.some((mention) => areListed(from, mention));
  // A stray word or figure may be for another member, but a choice or an address can only be for this one.
  const isExact = item.kind === "choice" || item.kind === "email";
  const isOver = demand === DEMAND.none || (from?.kind === "name" && !isListedOn);
  return { stop: isListedOn ? 4 : isExact ? STOPPING[demand] : 0, more: isOver ? 4 : 0 };
}

/** The odds of a further call to the same tool, or nothing where the request gives no sign of one. */
export function oddsOfAnotherCall(filled: readonly Slot[], rest: Rest, brief: Brief): Odds | undefined {
  const { option, situation, english, trusted } = brief;
  const isListed = (id: string | number) =>
    ["and ", ", "].some((joint) => situation.request.includes(`${joint}${id}`));
  const hasMoreIds = [...option.references.values()].some((ids) => unusedIds(ids, rest).some(isListed));
  // An untrained model almost never goes on by itself.
  if (hasMoreIds || option.profile.slots.some((slot) => peersFor(slot, rest).length > 0))
    return { stop: trusted ? 4 : 10, more: 0 };
  const demand = strongest(
    filled.flatMap((slot) => (option.references.has(slot) ? [] : demandFor(slot, rest, brief))),
  );
  const mayGoOn =
    /,|\b(and|then|also)\b/.test(english) && demand >= (trusted ? DEMAND.possible : DEMAND.plain);
  return mayGoOn ? { stop: demand >= DEMAND.likely ? 1.5 : 0, more: 0 } : undefined;
}
