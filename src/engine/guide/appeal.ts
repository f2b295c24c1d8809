import { logTotal } from "../logits";
import { isStrange, type Evidence } from "./evidence";
import { isCommand, isOrder } from "./impression";
import { isAmong, isTelling, overlaps, sum, textsOf, type Word } from "./lexicon";
import type { Mention } from "./mentions";
import { DESTROYING, holds, type Field, type Profile } from "./profile";
import { isReference } from "./identifiers";
import { leavesOf, type Kind } from "./slots";
import { sayingsOf } from "./standards";

/** How much the model's idea of the topic counts for a tool, by where the tool has the word, as a logarithm. */
const MEANT: Record<Field, number> = { name: 0, values: -1.5, description: -1, members: -2, notes: -2 };

/** A logistic fit on SmolLM2-360M's likelihoods, rounded. docs/accuracy.md says on what. */
const WEIGHTS = {
  base: -2,
  // What the request has in common with the tool.
  topic: 0.55,
  overlap: 0.85,
  named: 0.5,
  spelled: 0.8,
  // What it gives that the tool has a place for, or has none for, and what the tool needs that it does not give.
  placed: 1.9,
  search: 0.5,
  unplaced: -0.3,
  wanting: -0.75,
  // What kind of tool it is, and what kind of request.
  page: 1.7,
  reads: 1,
  own: 0.6,
  again: 0.5,
  readForCommand: -1,
  textForCommand: -1.5,
  textForName: -1,
  changeForQuestion: -0.5,
  // What holds for every tool alike.
  usualTopic: -0.3,
  unhinted: -0.6,
  foreign: 1.25,
  empty: -2,
};

type Features = Record<keyof typeof WEIGHTS, number | boolean>;

export interface Appeal {
  /** Log-odds of calling the tool against not acting at all. */
  readonly score: number;
  /** How much of the request is in the tool's own words. */
  readonly overlap: number;
  /** The share of its name that the request holds. */
  readonly named: number;
}

const FIGURES = ["date", "time", "email", "number"] as const;

export const clamp = (value: number, low: number, high: number): number =>
  Math.min(Math.max(value, low), high);

/** How likely each tool's words are as the topic. One that many tools have says little for any of them. */
function topicsOf({ profiles, impression }: Evidence): number[] {
  const holders = new Map<string, number>();
  for (const word of profiles.flatMap(({ words }) => [...new Set(Object.values(words).flat())]))
    holders.set(word, (holders.get(word) ?? 0) + 1);
  const asTopic = (word: string) => impression.topic(word) - Math.log(holders.get(word)!);
  const fields = Object.keys(MEANT) as Field[];
  return profiles.map(({ words }) =>
    logTotal([-20, ...fields.flatMap((field) => words[field].map((word) => asTopic(word) + MEANT[field]))]),
  );
}

/** How a tool's members and the things that a request mentions pair off. */
function pairing({ slots: all }: Profile, mentions: readonly Mention[]) {
  const slots = all.filter((slot) => !isReference(slot));
  const kinds = leavesOf(slots).map(({ kind }) => kind);
  const count = (kind: Mention["kind"]) =>
    mentions.filter((each) => each.kind === kind && !each.piece).length;
  const short = (kind: Kind, given: number) =>
    Math.max(slots.filter((slot) => slot.required && slot.kind === kind).length - given, 0);
  const isGiven = (kind: Kind) => mentions.some((each) => each.kind === kind && !each.faint && !each.piece);
  return {
    takesText: kinds.some((kind) => ["text", "code", "other"].includes(kind)),
    placed: FIGURES.filter((kind) => kinds.includes(kind) && isGiven(kind)).length,
    wanting:
      FIGURES.filter((kind) => short(kind, count(kind))).length + Math.sqrt(short("text", count("name"))),
  };
}

/** How well each tool suits the words of a request that are `left`, and the model's impression of it. */
export function appealsOf(evidence: Evidence, left: readonly Word[]): Appeal[] {
  const { profiles, impression, mentions, foreign, situation } = evidence;
  const said = textsOf(left);
  const strange = left.filter((word) => isStrange(word, profiles));
  const unknown = Math.min(sum(strange.map(({ weight }) => weight)), 3);
  // Where no tool says that it only reads, the absence of that hint tells nothing.
  const hinted = profiles.some(({ readOnly }) => readOnly);
  // What a person cancels or deletes is their own too.
  const isPersonal = said.some((word) => /^(my|our|mine|am)$/.test(word) || DESTROYING.test(word));
  const topics = topicsOf(evidence);
  const usualTopic = Math.max(topics.toSorted((a, b) => b - a)[2] ?? 0, 0);

  return overlaps(left, profiles, holds).map((overlap, at) => {
    const profile = profiles[at]!;
    const { words, looks, alters, slots } = profile;
    const isAgain = !profile.readOnly && situation.previous?.attempts.at(-1)?.name === profile.tool.name;
    const reads = hinted && looks;
    const named = words.name.filter((word) => isAmong(word, said)).length / (words.name.length || 1);
    const { takesText, placed, wanting } = pairing(profile, mentions);
    const sayings = slots.flatMap(({ kind, choices }) =>
      kind === "choice" ? choices.flatMap(sayingsOf) : [],
    );
    const features: Features = {
      base: 1,
      topic: topics[at]!,
      overlap: Math.min(overlap, 4),
      named,
      spelled: sayings.some((saying) => saying.every((word) => said.includes(word))),
      placed,
      search: reads && takesText && unknown,
      unplaced: !reads && !takesText && unknown,
      wanting: !isAgain && wanting,
      again: isAgain,
      page: profile.ofPage,
      reads,
      own: reads && isPersonal && !slots.some(({ required }) => required),
      readForCommand: reads && isCommand(impression),
      textForCommand: reads && profile.recites && isOrder(impression),
      textForName:
        reads &&
        profile.recites &&
        slots.length === 0 &&
        !profile.ofPage &&
        mentions.some(({ kind }) => kind === "name"),
      changeForQuestion: (hinted ? !looks : alters) && clamp(impression.question + 0.5, 0, 2),
      usualTopic,
      unhinted: !hinted,
      foreign,
      empty: !situation.previous && !evidence.words.some(isTelling),
    };
    const terms = Object.entries(WEIGHTS).map(
      ([name, weight]) => weight * Number(features[name as keyof Features]),
    );
    return { score: sum(terms), overlap, named };
  });
}
