import { logTotal } from "../logits";
import type { Impression } from "./impression";
import { isAmong, overlaps, sum, type Word } from "./lexicon";
import type { Field, Profile } from "./profile";
import { isReference } from "./references";

/** How much a word of the request counts for a tool, by where the tool has it. */
const SAID: Record<Field, number> = { name: 1, values: 1, description: 0.7, members: 0.4 };
/** The same for the model's idea of the topic, as a logarithm. */
const MEANT: Record<Field, number> = { name: 0, values: -1.5, description: -1, members: -2 };

/** A logistic fit on SmolLM2-360M's likelihoods, rounded. docs/accuracy.md says on what. */
const WEIGHTS = {
  base: -2,
  topic: 1.1,
  overlap: 1.2,
  named: 0.4,
  reads: 0.2,
  search: 0.55,
  page: 1,
  unplaced: -0.3,
  changeForQuestion: -1,
};

export interface Appeal {
  /** Log-odds of calling the tool against not acting at all. */
  readonly score: number;
  /** How much of the request is in the tool's own words. */
  readonly overlap: number;
  /** The share of its name that the request holds. */
  readonly named: number;
}

const fields = Object.keys(SAID) as Field[];

export const holds = ({ words }: Profile, word: string): number =>
  Math.max(...fields.map((field) => (isAmong(word, words[field]) ? SAID[field] : 0)));

const takesText = ({ members }: Profile) =>
  members.some((member) => member.shape.kind === "string" && !isReference(member));

/** How well each tool suits a request, by its words and by the model's impression of it. */
export function appealsOf(
  profiles: readonly Profile[],
  request: readonly Word[],
  impression: Impression,
): Appeal[] {
  const said = request.map(({ text }) => text);
  // Words that no tool knows probably name something that has to be looked up.
  const unknown = sum(
    request.map(({ text, weight }) => (profiles.some((each) => holds(each, text)) ? 0 : weight)),
  );
  // Where no tool says that it only reads, the absence of that hint tells nothing.
  const hinted = profiles.some(({ readOnly }) => readOnly);

  return overlaps(request, profiles, holds).map((overlap, at) => {
    const profile = profiles[at]!;
    const { words, looks } = profile;
    const [reads, changes] = [hinted && looks, hinted && !looks];
    const named = words.name.filter((word) => isAmong(word, said)).length / (words.name.length || 1);
    const features: typeof WEIGHTS = {
      base: 1,
      topic: logTotal([
        -20,
        ...fields.flatMap((field) => words[field].map((word) => impression.topic(word) + MEANT[field])),
      ]),
      overlap,
      named,
      page: Number(profile.ofPage),
      reads: Number(reads),
      changeForQuestion: changes ? Math.min(Math.max(impression.question + 0.5, 0), 2) : 0,
      search: reads && takesText(profile) ? Math.min(unknown, 3) : 0,
      unplaced: changes && !takesText(profile) ? Math.min(unknown, 3) : 0,
    };
    const score = sum(
      Object.entries(WEIGHTS).map(([feature, weight]) => weight * features[feature as keyof typeof WEIGHTS]),
    );
    return { score, overlap, named };
  });
}
