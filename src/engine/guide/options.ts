import { wordsOf } from "../../agent/words";
import { appealsOf, clamp, type Appeal } from "./appeal";
import type { Evidence } from "./evidence";
import { isAmong, sum } from "./lexicon";
import type { Profile } from "./profile";
import { isReference } from "./identifiers";
import { isQuestion } from "./impression";
import { candidatesFor, type Candidates } from "./references";
import type { Attempt } from "./situation";
import type { Slot } from "./slots";

/** A tool that could be called next. */
export interface Option extends Appeal {
  readonly profile: Profile;
  /** The members that point at something, each with the ids that the conversation allows. */
  readonly references: ReadonlyMap<Slot, Candidates>;
  /** A required reference that nothing has supplied yet. */
  readonly lacks?: Slot;
  /** Whether the person's own words picked out what the references point at. Absent where there are none. */
  readonly matched?: boolean;
  /** Whether it has already run for this request. */
  readonly used: boolean;
}

export const doneOf = ({ situation }: Evidence): Attempt[] =>
  situation.attempts.filter(({ failed }) => !failed);

/** A tool that has left the page is taken to have changed something. */
export const changesOf = (evidence: Evidence): Attempt[] =>
  doneOf(evidence).filter(
    ({ name }) => !evidence.profiles.some(({ tool, looks }) => tool.name === name && looks),
  );

const byScore = (a: Option, b: Option) => b.score - a.score;

function referencesOf(profile: Profile, evidence: Evidence) {
  const { slots } = profile;
  const found = slots
    .filter((slot) => isReference(slot) || slot.kind === "text")
    .map((slot) => [slot, candidatesFor(slot, profile, evidence)] as const);
  const references = new Map(found.filter(([, { values }]) => values.length > 0));
  const required = [...references].filter(([slot]) => slot.required);
  return {
    references,
    lacks: slots.find((slot) => slot.required && isReference(slot) && !references.has(slot)),
    matched: required.length > 0 ? required.every(([, { matched }]) => matched) : undefined,
  };
}

/** Every tool of the page, best first. */
export function optionsOf(evidence: Evidence): Option[] {
  const { profiles, words } = evidence;
  const used = profiles.filter(({ tool }) => doneOf(evidence).some(({ name }) => name === tool.name));
  const passed = wordsOf(JSON.stringify(changesOf(evidence).map((call) => Object.values(call.arguments))));
  // A word that one call has dealt with is no reason for another.
  const left = words.filter(
    ({ text }) =>
      !isAmong(text, passed) &&
      !used.some((each) => !each.looks && isAmong(text, [...each.words.name, ...each.words.values])),
  );
  return appealsOf(evidence, left)
    .map((appeal, at) => {
      const profile = profiles[at]!;
      const found = referencesOf(profile, evidence);
      return {
        ...appeal,
        ...found,
        profile,
        used: used.includes(profile),
        score: appeal.score + (found.matched ? 1 : 0),
      };
    })
    .sort(byScore);
}

/** A leader is not in doubt with this `lead`, or with less and a `high` score. Below `hopeless`, nothing can come of it. */
const CONTEST = {
  lead: 5,
  high: 2,
  leadIfHigh: 2,
  vague: 0.3,
  mostIfVague: 8,
  hopeless: -2.5,
  outsider: -4.5,
};
/** What a score gains for each unit of log-likelihood over its rivals, up to `most` of them, and for being judged. */
const FIT = { weight: 0.3, most: 10, base: 0.3 };

/** The options that are worth a closer look, which takes a pass over the request for each. */
export function contenders(options: readonly Option[], evidence: Evidence, most: number): Option[] {
  if (changesOf(evidence).length > 0) return [];
  const hasLooked = doneOf(evidence).length > 0;
  const isInPlay = ({ looks, ofPage }: Profile) =>
    !hasLooked || (looks ? ofPage : !isQuestion(evidence.impression));
  const open = options.filter(({ profile, used }) => !used && isInPlay(profile));
  const best = open[0]?.score ?? -Infinity;
  const needed = Math.max(best - (best > CONTEST.high ? CONTEST.leadIfHigh : CONTEST.lead), CONTEST.outsider);
  // Where no tool's words fit, the best is as likely to be far down the list.
  const close = open
    .slice(0, best < CONTEST.vague ? CONTEST.mostIfVague : most)
    .filter(({ score }) => score > needed);
  return close.length > 1 && best > CONTEST.hopeless ? close : [];
}

/** The options in their new order, once the model has judged how well the request fits some of them. */
export function rescored(options: readonly Option[], fits: ReadonlyMap<Option, number>): readonly Option[] {
  if (fits.size === 0) return options;
  const [usual, worst] = [sum([...fits.values()]) / fits.size, Math.min(...fits.values())];
  const leadOf = (option: Option) =>
    clamp((fits.get(option) ?? Math.min(worst, usual - 4)) - usual, -FIT.most, FIT.most);
  return options
    .map((option) => ({ ...option, score: option.score + FIT.base + FIT.weight * leadOf(option) }))
    .sort(byScore);
}
