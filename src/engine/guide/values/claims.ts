import { wordsOf } from "../../../agent/words";
import { isAmong, isTelling, presence, textsOf, type Word } from "../lexicon";
import { wordsIn, type Mention } from "../mentions";
import type { Profile } from "../profile";
import type { Candidates } from "../references";
import { leavesOf, type Slot } from "../slots";
import { sayingsOf } from "../standards";
import { mentionsFor } from "./readings";
import { affinity, kinship } from "./setting";

/** What a request has said that no value accounts for yet. */
export interface Rest {
  readonly mentions: readonly Mention[];
  readonly words: readonly Word[];
  /** The latest value of each slot, and the mention that it came from. */
  readonly taken: ReadonlyMap<Slot, { readonly value: unknown; readonly from?: Mention }>;
}

/** The words that spell `choice` out. */
export function spelling(choice: unknown, { words }: Rest): Word[] {
  const said = textsOf(words);
  const isSaid = (word: string) => (word.length > 3 ? isAmong(word, said) : presence(word, said) === 1);
  const saying = sayingsOf(choice).find((each) => each.every(isSaid));
  return saying ? words.filter(({ text }) => isAmong(text, saying)) : [];
}

/** The choices that are spelled out and not denied, in the order said. */
export const spelledChoices = ({ choices }: Slot, rest: Rest): unknown[] =>
  choices
    .map((choice) => ({ choice, words: spelling(choice, rest) }))
    .filter(({ words }) => words.length > 0 && !words.some(({ denied }) => denied))
    .sort((a, b) => rest.words.indexOf(a.words[0]!) - rest.words.indexOf(b.words[0]!))
    .map(({ choice }) => choice);

/** The ids that the person typed and that no value has taken. */
export const unusedIds = ({ values, typed }: Candidates, { words }: Rest): Candidates["values"] =>
  values.filter(
    (id) => typed && wordsOf(String(id)).some((word) => /\d/.test(word) && textsOf(words).includes(word)),
  );

/** The words that speak of `slot` itself. */
export const cuesFor = ({ cues }: Slot, { words }: Rest): Word[] =>
  words.filter((word) =>
    isTelling(word)
      ? isAmong(word.text, cues.name) || presence(word.text, cues.description) === 1
      : word.implied && isAmong(word.text, cues.name),
  );

/** The words that the tool's choices and required figures have a better claim on than a text has. */
export const claimedWords = (rest: Rest, { slots }: Profile): string[] =>
  leavesOf(slots).flatMap((slot) => [
    ...(slot.kind === "choice" ? textsOf(slot.choices.flatMap((choice) => spelling(choice, rest))) : []),
    ...(slot.required ? mentionsFor(slot, rest.mentions).flatMap(wordsIn) : []),
  ]);

/** The telling words that are not the tool's own, and so may stand for a value that they do not spell. */
export function spareWords(rest: Rest, { terms }: Profile): Word[] {
  return rest.words.filter(
    (word) => isTelling(word) && !word.denied && !/\d/.test(word.text) && !isAmong(word.text, terms),
  );
}

/** The mentions that stand most like the one that `slot` last took, and no more like another slot's. */
export function peersFor(slot: Slot, { taken, mentions }: Rest): Mention[] {
  const from = taken.get(slot)?.from;
  if (!from) return [];
  const rivals = [...taken.values()].flatMap((each) => each.from ?? []);
  const kinships = mentions.map((mention) => {
    const own = kinship(from, mention);
    return own > 0 && rivals.every((rival) => kinship(rival, mention) <= own) ? own : 0;
  });
  const best = Math.max(...kinships);
  return mentions.filter((_, at) => best > 0 && kinships[at] === best);
}

/** What stands like the value of another, required member is for that member, in another call. */
export const peersOfOthers = (slot: Slot, rest: Rest): Mention[] =>
  [...rest.taken.keys()]
    .flatMap((other) => (other !== slot && other.required ? peersFor(other, rest) : []))
    .filter(
      (mention) => mention.kind === "name" || (mention.kind === "number" && affinity(slot, mention) <= 0),
    );
