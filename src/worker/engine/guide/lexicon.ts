import { akin, fold, keywordsOf, wordsOf } from "../../../agent/words";
import type { Vocabulary } from "../vocabulary";

export interface Word {
  readonly text: string;
  /** From 0 for a word like "the" to 1 for one that says something. */
  readonly weight: number;
}

/** A tokenizer numbers its tokens from common to rare, which tells empty words from telling ones with no list. */
const COMMON_UP_TO = 250;
const TELLING_FROM = 3000;

const FORMS = { email: /\w@\w/, url: /https?:\/\//, date: /\b20\d\d\b/ };

export function weighWords(vocabulary: Vocabulary, text: string): Word[] {
  // A value's form says what it is, in the word that schemas use for it.
  const forms = Object.entries(FORMS).flatMap(([word, form]) => (form.test(text) ? word : []));
  return [...new Set([...keywordsOf(text), ...forms])].map((word) => {
    const rarest = Math.max(...vocabulary.encode([` ${word}`]));
    const weight = Math.log(rarest / COMMON_UP_TO) / Math.log(TELLING_FROM / COMMON_UP_TO);
    return { text: word, weight: /\d/.test(word) ? 1 : Math.min(Math.max(weight, 0), 1) };
  });
}

export const isTelling = ({ weight }: Word): boolean => weight > 0.55;

/** Also takes a short code for the word that it abbreviates, and a number however it is padded. */
const alike = (a: string, b: string): boolean =>
  akin(a, b) ||
  (Math.min(a.length, b.length) === 3 && (a.startsWith(b) || b.startsWith(a))) ||
  parseInt(a, 10) === parseInt(b, 10);

export const isAmong = (word: string, words: readonly string[]): boolean =>
  words.some((other) => alike(word, other));

export const sum = (numbers: readonly number[]): number => numbers.reduce((a, b) => a + b, 0);

/**
 * How much of `request` each text accounts for. `holds` says how strongly a text holds a word, from 0 to 1. A word
 * that many texts hold tells them apart less, and counts for less.
 */
export function overlaps<Text>(
  request: readonly Word[],
  texts: readonly Text[],
  holds: (text: Text, word: string) => number,
): number[] {
  const shares = request.map(({ text: word, weight }) => {
    const strengths = texts.map((text) => holds(text, word));
    const spread = Math.sqrt(Math.max(1, sum(strengths)));
    return strengths.map((strength) => (weight * strength) / spread);
  });
  return texts.map((_, at) => sum(shares.map((share) => share[at]!)));
}

/** The models that need a guide were trained on English. */
const NUMBER_WORDS = "zero one two three four five six seven eight nine ten eleven twelve".split(" ");

export const numbersIn = (text: string): number[] =>
  (fold(text).match(/\d+(?:,\d{3})*(?:\.\d+)?|[a-z]+/g) ?? [])
    .map((each) => (/\d/.test(each) ? Number(each.replaceAll(",", "")) : NUMBER_WORDS.indexOf(each)))
    .filter((number) => number >= 0);

const MONTHS = Array.from({ length: 12 }, (_, month) =>
  fold(new Date(2000, month).toLocaleString("en", { month: "long" })),
);

export const monthsIn = (text: string): number[] =>
  wordsOf(text).flatMap(
    (word) => MONTHS.findIndex((month) => word.length > 2 && month.startsWith(word)) + 1 || [],
  );
