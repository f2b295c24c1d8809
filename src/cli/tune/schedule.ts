import { isMarkedRisky } from "../../agent/tools/risk";
import type { Vocabulary } from "../../engine/vocabulary";
import { askedExchanges } from "./asked-for-examples";
import { toolsOf } from "./chat-requests";
import { choiceExchanges } from "./choice-examples";
import { examplesOf, groupsOfSize, type Group } from "./examples";
import { questionGroups } from "./side-question-examples";
import { createRandom, type Random } from "./random";
import type { PlayedChat } from "./replay-sites";

/** More would share the prefix better, but leave a small set of chats with too few steps to learn from. */
const CHATS_A_GROUP = 10;

/** A chat that names no date could happen on any. */
const anyDay = (random: Random) =>
  new Date(Date.UTC(2026, 0, random.between(1, 2000))).toISOString().slice(0, 10);

/** Every chat once for each pass, in groups of one site. The order is fixed, so that a stopped run can resume. */
export function schedule(
  sites: readonly (readonly PlayedChat[])[],
  passes: number,
  vocabulary: Vocabulary,
): Group[] {
  const random = createRandom(1);
  function groupsOf(chats: readonly PlayedChat[]): Group[] {
    const examples = random
      .shuffled(chats)
      .flatMap(({ exchanges, today }) => examplesOf(exchanges, today ?? anyDay(random), vocabulary));
    const doubts = toolsOf(chats)
      .flatMap((tool) => [
        isMarkedRisky(tool) ? askedExchanges(tool, chats, random) : [],
        choiceExchanges(tool, chats, random),
      ])
      .map((exchanges) => exchanges.flatMap((each) => examplesOf([each], undefined, vocabulary)));
    return [examples, ...doubts].flatMap((alike) => groupsOfSize(random.shuffled(alike), CHATS_A_GROUP));
  }
  // A site's chats never ask the model to read numbers or days, and it must not forget how.
  const pass = () => random.shuffled([...sites.flatMap(groupsOf), ...questionGroups(random, vocabulary)]);
  return Array.from({ length: passes }, pass).flat();
}
