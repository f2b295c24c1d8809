import { wordsOf } from "../../agent/words";
import { strangeWords, type Evidence } from "./evidence";
import { isReference } from "./identifiers";
import { isAmong, isTelling, presence } from "./lexicon";
import { doneOf, type Option } from "./options";
import type { Attempt } from "./situation";
import type { Slot } from "./slots";

/** Looking costs only time, so it needs less to go on than a change, and less still once a search is under way. */
export const WORTH_A_LOOK = { first: -1.6, further: -3.3 };

export const readers = (options: readonly Option[]): Option[] =>
  options.filter(({ profile, lacks }) => profile.looks && !lacks);

export const bestLook = (options: readonly Option[], needed = WORTH_A_LOOK.further): Option | undefined =>
  readers(options).find(
    ({ profile, score, matched }) => profile.readOnly && matched !== false && score > needed,
  );

export const readerNamedIn = (text: string, options: readonly Option[]): Option | undefined =>
  readers(options).find(({ profile }) => profile.words.name.length > 1 && text.includes(profile.tool.name));

const limitedTo = (option: Option, keeps: (slot: Slot) => boolean): Option => ({
  ...option,
  profile: { ...option.profile, slots: option.profile.slots.filter(keeps) },
});

/** Where to look up the id that a tool needs: where it says that the id comes from, or else a tool about the same thing. */
export function sourceFor({ profile, references }: Option, options: readonly Option[]): Option | undefined {
  const needed = profile.slots.filter((slot) => isReference(slot) && !references.get(slot)?.matched);
  const things = needed.flatMap(({ name }) => wordsOf(name));
  const subject = [...profile.words.name, ...things];
  const shares = (name: readonly string[], words: readonly string[]) =>
    Math.max(0, ...name.map((word) => presence(word, words)));
  const promise = ({ profile: { words, slots }, score }: Option) =>
    score + 2 * (shares(words.name, subject) + shares(words.name, things)) + Math.sign(slots.length);
  const lists = readers(options).filter((each) => each.references.size === 0 && !each.profile.recites);
  const hints = [...needed, profile.tool].map(({ description }) => description).join(" ");
  const source = readerNamedIn(hints, lists) ?? lists.toSorted((a, b) => promise(b) - promise(a))[0];
  // The request's choices and figures are for the change that is waiting, and would filter out the record it needs.
  const isOnTheWay = source?.profile.readOnly && !profile.looks;
  return isOnTheWay ? limitedTo(source, ({ required, kind }) => required || kind === "text") : source;
}

/** A text this long holds a few of any request's words. */
const LONG_TEXT = 800;

/** Whether a result mentions what the request is about, leaving aside the words that name tools. */
export function bearsOn({ result }: Pick<Attempt, "result">, { words, profiles }: Evidence): boolean {
  const [found, names] = [[...new Set(wordsOf(result))], profiles.flatMap((each) => each.words.name)];
  const subject = words.filter((word) => isTelling(word) && !isAmong(word.text, names));
  const isProse = result.length > LONG_TEXT && !result.includes('":');
  return subject.filter(({ text }) => isAmong(text, found)).length > (isProse && subject.length > 1 ? 1 : 0);
}

/** A listing that found nothing is worth asking for again without its filters, and a search with other words. */
export function secondTry(call: Attempt, options: readonly Option[], evidence: Evidence): Option | undefined {
  const option = options.find(({ profile }) => profile.tool.name === call.name && profile.readOnly);
  const tries = doneOf(evidence).filter(({ name }) => name === call.name).length;
  if (!option || tries > 1 || Object.keys(call.arguments).length === 0) return undefined;
  const bare = limitedTo(option, ({ required }) => required);
  const { slots } = bare.profile;
  const tried = wordsOf(JSON.stringify(call.arguments));
  const untried = strangeWords(evidence).filter(({ text }) => !tried.includes(text));
  return slots.length === 0 || (slots.some(({ kind }) => kind === "text") && untried.length > 1)
    ? bare
    : undefined;
}
