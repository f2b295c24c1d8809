import type { ProviderTool } from "../../types/provider";
import { callsOf, type Conversation } from "../history";
import type { Listing } from "../tools";
import { akin, keywordsOf, wordsOf } from "../words";

/** How many earlier turns count, both for what the person asked and for what the results said. */
const RECENT_TURNS = 3;

/** Whether `text` holds the words of a tool's name close together, as its name or as a phrase. */
function mentions(text: string, [first, ...rest]: readonly string[]): boolean {
  return wordsOf(text).some((word, at, words) => {
    const following = word === first && words.slice(at + 1, at + rest.length + 3);
    return following && rest.every((each) => following.includes(each));
  });
}

/** The words that tell a tool from the page's others: "delete", and not "note", in `delete_note`. */
function ownWords({ name, description }: ProviderTool, listing: Listing): string[] {
  const others = listing.names.filter((other) => other !== name).flatMap(wordsOf);
  const isOwn = (word: string) => !others.some((other) => akin(word, other));
  const [own, verb] = [wordsOf(name).filter(isOwn), wordsOf(description).slice(0, 1).filter(isOwn)];
  return [...(own.length > 0 ? own : wordsOf(name).slice(0, 1)), ...verb];
}

/** Whether the idea of calling a destructive tool came from a tool's result, and not from the person. */
export function isPlanted(tool: ProviderTool, listing: Listing, { past, current }: Conversation): boolean {
  if (!tool.annotations?.destructiveHint && !tool.annotations?.consequentialHint) return false;
  // The person was asked about this very tool, and has answered.
  if (callsOf(past.at(-1)).some(({ name, state }) => name === tool.name && state === "unasked")) return false;

  const recent = [...past.slice(-RECENT_TURNS), current];
  const name = wordsOf(tool.name);
  const suggested = recent
    .flatMap(callsOf)
    .some((call) => call.name !== tool.name && mentions(call.result, name));
  if (!suggested) return false;
  const said = recent.flatMap(({ typed }) => keywordsOf(typed));
  return !ownWords(tool, listing).some((own) => said.some((word) => akin(own, word)));
}
