import { askedPrompt } from "../src/agent/guards/asked-for";
import { labelOf } from "../src/agent/tools/label";
import { isMarkedRisky, isRisky } from "../src/agent/tools/risk";
import { askedExchanges } from "../src/cli/tune/asked-for-examples";
import { toolsOf } from "../src/cli/tune/chat-requests";
import { choiceExchanges } from "../src/cli/tune/choice-examples";
import { examplesOf, groupOf, type Group } from "../src/cli/tune/examples";
import type { Exchange } from "../src/cli/tune/replay-chat";
import type { Random } from "../src/cli/tune/random";
import type { PlayedChat } from "../src/cli/tune/replay-sites";
import type { Vocabulary } from "../src/engine/vocabulary";
import { ENGLISH, fill } from "../src/shared/wording";
import type { ProviderTool } from "../src/types/provider";
import { oneOf } from "./drills/language";

/** Only a risky call is questioned. The other changes are shown too, for their variety. */
const SHARE_OF_OTHER_CHANGES = 0.2;

const OFFERS = `${ENGLISH["run.unasked"]}|${ENGLISH["run.unasked"]}|Do you want me to go ahead with this: {tool}?`;
const ANSWERS = {
  yes: "{tool}|{tool}|{tool}|yes|Yes please|yep do it|go ahead|I do want that|ok|sure|that's what I meant|do it anyway|sí, hazlo|ja bitte|oui, vas-y|sim|はい、お願いします|是的",
  no: "No!|no thanks|don't|nope, leave it|what time is it?|never mind|good, I didn't|why would you do that|no, déjalo|nein|non merci|não|いいえ|不要",
};

/** The visitor's answer after the assistant has held a call back. */
function afterAnOffer(tool: ProviderTool, typed: string, random: Random): Exchange {
  const answer = random.pick(["yes", "no"] as const);
  const say = (wordings: string) => fill(oneOf(random, wordings), { tool: labelOf(tool) });
  return {
    prompt: askedPrompt(tool, [{ typed, reply: say(OFFERS) }, { typed: say(ANSWERS[answer]) }]),
    answer,
  };
}

/** For each tool of a site that changes something, a group that teaches whether a message asks for it. For each with choices, one that teaches which it means. */
export function askingGroups(chats: readonly PlayedChat[], random: Random, vocabulary: Vocabulary): Group[] {
  const requests = chats.flatMap(({ lines: [first] }) => (first?.kind === "U" ? first.text : []));
  const asked = toolsOf(chats)
    .filter((tool) => isMarkedRisky(tool) || (isRisky(tool) && random.chance(SHARE_OF_OTHER_CHANGES)))
    .map((tool) => [
      ...askedExchanges(tool, chats, random),
      ...(requests.length > 0 && random.chance(0.15)
        ? [afterAnOffer(tool, random.pick(requests), random)]
        : []),
    ]);
  return [...asked, ...toolsOf(chats).map((tool) => choiceExchanges(tool, chats, random))]
    .filter((exchanges) => exchanges.length > 1)
    .map((exchanges) => groupOf(exchanges.flatMap((each) => examplesOf([each], undefined, vocabulary))));
}
