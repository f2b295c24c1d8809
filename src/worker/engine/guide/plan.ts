import { wordsOf } from "../../../agent/words";
import { appealsOf, holds, type Appeal } from "./appeal";
import type { Impression } from "./impression";
import { isAmong, isTelling, sum, type Word } from "./lexicon";
import { narrow, type Narrowed } from "./narrow";
import type { Profile } from "./profile";

import { isReference } from "./references";
import type { Attempt, Situation } from "./situation";

export interface Evidence {
  readonly situation: Situation;
  readonly profiles: readonly Profile[];
  readonly words: readonly Word[];
  readonly impression: Impression;
}

/** A tool that could be called next. */
export interface Option extends Appeal, Narrowed {
  readonly profile: Profile;
}

/** Looking costs only time, so it needs less to go on than a change. */
const WORTH_A_LOOK = -1;
const MOST_BLIND_LOOKS = 2;

/** The tools worth calling now, best first. With none, it is time to reply. `bar` is the score needed to begin. */
export function plan(evidence: Evidence, bar: number): Option[] {
  const { attempts } = evidence.situation;
  const done = attempts.filter(({ failed }) => !failed);
  const options = inOrderAsked(optionsFor(evidence, done), evidence.words);
  const last = attempts.at(-1);

  if (last?.failed) {
    if (attempts.length - done.length > 1) return [];
    const remedy = readerNamedIn(last.result, options);
    if (remedy) return [remedy];
    // Arguments that broke the schema can be mended. Any other failure is for the person to hear.
    if (!last.result.startsWith("Error [invalid_input]")) return [];
  }
  if (done.length === 0) return toBegin(options, bar);
  return changesAmong(done, evidence.profiles).length > 0
    ? afterChanging(options)
    : afterLooking(options, done, evidence);
}

/** A tool that has left the page is taken to have changed something. */
export const changesAmong = (done: readonly Attempt[], profiles: readonly Profile[]): Attempt[] =>
  done.filter(({ name }) => !profiles.some(({ tool, looks }) => tool.name === name && looks));

function optionsFor(evidence: Evidence, done: readonly Attempt[]): Option[] {
  const { situation, profiles, words, impression } = evidence;
  const used = profiles.filter(({ tool }) => done.some(({ name }) => name === tool.name));
  const passed = wordsOf(
    JSON.stringify(changesAmong(done, profiles).map((call) => Object.values(call.arguments))),
  );
  // A word that one call has dealt with is no reason for another.
  const left = words.filter(
    ({ text }) => !isAmong(text, passed) && !used.some((each) => !each.looks && holds(each, text)),
  );
  return appealsOf(profiles, left, impression)
    .map((appeal, at) => {
      const narrowed = narrow(profiles[at]!, situation, words);
      return {
        ...appeal,
        ...narrowed,
        profile: profiles[at]!,
        score: appeal.score + (narrowed.matched ? 1 : 0),
      };
    })
    .filter(
      ({ profile }) => !used.includes(profile) && (!profile.destructive || isAskedFor(profile, evidence)),
    )
    .sort((a, b) => b.score - a.score);
}

/** Where a request names several tools by their leading word, the one that it names first goes first. */
function inOrderAsked(options: readonly Option[], words: readonly Word[]): readonly Option[] {
  const place = ({ profile }: Option) => words.findIndex(({ text }) => text === profile.words.name[0]);
  const phrase = (option: Option) =>
    sum(words.slice(place(option), place(option) + 4).map(({ text }) => holds(option.profile, text)));
  const named = options.filter((option) => place(option) >= 0 && option.overlap > 1 && option.score > 1);
  if (named[0] !== options[0]) return options;
  return [...new Set([...named.sort((a, b) => place(a) - place(b) || phrase(b) - phrase(a)), ...options])];
}

/** A destructive tool needs a command with a word that only its name has, or one that is wholly in its words. */
function isAskedFor(profile: Profile, { profiles, words, impression }: Evidence): boolean {
  const shared = profiles.flatMap((other) =>
    other === profile ? [] : [...other.words.name, ...other.words.members],
  );
  const own = profile.words.name.filter((word) => !shared.includes(word));
  const telling = words.filter(isTelling);
  const inItsWords = telling.length > 0 && telling.every(({ text }) => holds(profile, text));
  return impression.question < 0 && (inItsWords || words.some(({ text }) => isAmong(text, own)));
}

const readers = (options: readonly Option[]) =>
  options.filter(({ profile, lacks }) => profile.looks && !lacks);
const worthALook = (options: readonly Option[]) =>
  readers(options).filter(({ profile, score }) => profile.readOnly && score > WORTH_A_LOOK);

const readerNamedIn = (text: string, options: readonly Option[]) =>
  readers(options).find(({ profile }) => profile.words.name.length > 1 && text.includes(profile.tool.name));

function toBegin(options: readonly Option[], bar: number): Option[] {
  const wanted = options.filter(({ score }) => score > bar);
  const [best] = wanted;
  if (!best) return worthALook(options).slice(0, 1);
  if (!best.lacks) return wanted.filter(({ lacks }) => !lacks);
  // The id has to be looked up first, preferably where the tool says that it comes from.
  const hints = `${best.lacks.description ?? ""} ${best.profile.tool.description}`;
  return [readerNamedIn(hints, options) ?? readers(options)[0] ?? best];
}

function afterLooking(options: readonly Option[], done: readonly Attempt[], evidence: Evidence): Option[] {
  const usable = options.filter(({ lacks, matched }) => !lacks && matched !== false);
  // Only the likeliest change counts: if that one cannot be made yet, a lesser one is no substitute.
  const change = evidence.impression.question < 0 && options.find(({ profile }) => !profile.looks);
  const sure = usable.filter((option) => (option === change || option.profile.looks) && isSure(option));
  if (sure.length > 0) return sure;

  // Opening the record that the request names shows more, and often brings the tools for it.
  const closer = readers(usable).find(({ matched }) => matched);
  const isOpen = done.some(({ name }) =>
    evidence.profiles.some(({ tool, members }) => tool.name === name && members.some(isReference)),
  );
  if (closer && !isOpen) return [closer];
  const last = done.at(-1)!;
  if (bearsOn(last, evidence)) return [];
  return [...unfiltered(last, evidence), ...(done.length < MOST_BLIND_LOOKS ? worthALook(usable) : [])].slice(
    0,
    1,
  );
}

/** A tool that the last call brought onto the page needs less: it is probably why that call was made. */
const isSure = ({ profile, score, overlap, matched = false }: Option): boolean =>
  profile.ofPage ? overlap > 0.5 || (matched && score > 0) : !profile.looks && score > 1 && overlap > 0.9;

/** Whether a result mentions what the request is about, leaving aside the words that name tools. */
function bearsOn({ result }: Attempt, { words, profiles }: Evidence): boolean {
  const [found, names] = [wordsOf(result), profiles.flatMap((each) => each.words.name)];
  return words.filter(isTelling).some(({ text }) => isAmong(text, found) && !isAmong(text, names));
}

/** A listing that found nothing is worth asking for again without its filters. */
const unfiltered = (call: Attempt, { profiles }: Evidence): Option[] =>
  profiles
    .filter(
      ({ tool, readOnly, members }) =>
        tool.name === call.name && readOnly && !members.some(({ required }) => required),
    )
    .filter(() => Object.keys(call.arguments).length > 0)
    .map((profile) => ({ profile, shape: { kind: "object", members: [] }, score: 0, overlap: 0, named: 0 }));

/** After a change, only a second thing that the person named is worth doing. */
const afterChanging = (options: readonly Option[]): Option[] =>
  options.filter(
    ({ profile, lacks, named, overlap, score }) =>
      !profile.looks && !lacks && named > 0 && overlap > 0.7 && score > 0,
  );
