import { wordsOf } from "../../../agent/words";
import type { Evidence } from "../evidence";
import { presence, textsOf } from "../lexicon";
import { wordsIn, type Mention } from "../mentions";
import { isOwnWord, type Profile } from "../profile";
import type { Situation } from "../situation";
import type { Kind, Slot } from "../slots";
import { cuesFor, peersFor, spareWords, spelling, type Rest } from "./claims";
import { readingsFor } from "./readings";
import { affinity } from "./setting";

/** A follow-up to a call keeps the values that it does not change. A tool of nothing but options keeps them all. */
function carriedOver({ previous }: Situation, { tool, slots, readOnly }: Profile): Rest["taken"] {
  const call = previous?.attempts.at(-1);
  const given = call?.name === tool.name && !call.failed && !readOnly ? call.arguments : {};
  const required = slots.filter((slot) => slot.required);
  const kept = (required.length > 0 ? required : slots).filter(({ name }) => Object.hasOwn(given, name));
  return new Map(kept.map((slot) => [slot, { value: given[slot.name] }]));
}

/** The whole of a request, but for names that are the tool's own words, and words that it has been given already. */
export function wholeRequest({ mentions, words, situation }: Evidence, profile: Profile): Rest {
  const calls = situation.attempts.filter(({ name, failed }) => name === profile.tool.name && !failed);
  const tried = wordsOf(JSON.stringify(calls.map((call) => call.arguments)));
  return {
    words: words.filter(({ text }) => !tried.includes(text)),
    mentions: mentions.filter(
      (each) => each.kind !== "name" || !wordsIn(each).every((word) => isOwnWord(profile, word)),
    ),
    taken: carriedOver(situation, profile),
  };
}

function without(
  rest: Rest,
  slot: Slot,
  value: unknown,
  mentions: readonly Mention[],
  words: readonly string[],
): Rest {
  return {
    taken: new Map(rest.taken).set(slot, { value, from: mentions.at(-1) ?? rest.taken.get(slot)?.from }),
    mentions: rest.mentions.filter((mention) => !mentions.includes(mention)),
    words: rest.words.filter(({ text }) => !words.includes(text)),
  };
}

/** What a guessed value of each kind was probably made from. */
const SOURCES: Partial<Record<Kind, Mention["kind"]>> = { code: "name", number: "number", time: "number" };

/** What remains after a value that was only meant. It uses up what it must have stood for, so guesses cannot go on. */
export function restAfterGuess(rest: Rest, slot: Slot, value: unknown, profile: Profile): Rest {
  const source = rest.mentions.find(
    ({ kind, faint, piece }) => kind === SOURCES[slot.kind] && !faint && !piece,
  );
  return source
    ? without(rest, slot, value, [source], wordsIn(source))
    : without(rest, slot, value, [], textsOf(spareWords(rest, profile).slice(0, 1)));
}

/** Whether a text value has taken a mention in: any part of a name, or the whole of anything else. */
function isWithin(mention: Mention, value: string, words: readonly string[]): boolean {
  const { text, start } = mention.place;
  if (mention.kind === "name") return wordsIn(mention).some((word) => presence(word, words) === 1);
  const at = text.toLowerCase().indexOf(value.toLowerCase());
  return at >= 0
    ? at <= start && start < at + value.length
    : wordsIn(mention).every((word) => words.includes(word));
}

/** What remains once `slot` has taken `value`. */
export function restAfter(rest: Rest, slot: Slot, value: unknown): Rest {
  const exact = rest.mentions.filter((mention) => readingsFor(slot, mention).includes(value));
  const source =
    peersFor(slot, rest).find((peer) => exact.includes(peer)) ??
    exact.find((mention) => affinity(slot, mention) > 0) ??
    exact.find(({ faint }) => !faint) ??
    exact[0];
  const text = typeof value === "string" ? value : JSON.stringify(value);
  const spoken =
    slot.kind === "flag" ? cuesFor(slot, rest) : slot.kind === "choice" ? spelling(value, rest) : [];
  const words = [...wordsOf(text), ...textsOf(spoken)];
  const isFigure = ["number", "date", "time"].includes(slot.kind);
  const mentions = rest.mentions.filter(
    (each) => each === source || (!isFigure && isWithin(each, text, words)),
  );
  return without(rest, slot, value, mentions, words);
}
