import { akin, keywordsOf, wordsOf } from "../../agent/words";
import type { Vocabulary } from "../vocabulary";

export interface Word {
  readonly text: string;
  /** From 0 for a word like "the" to 1 for one that says something. */
  readonly weight: number;
  /** Whether a word like "not" stands just before it. */
  readonly denied?: boolean;
  /** Whether it names what is to be left out, as after "except". */
  readonly excluded?: boolean;
  /** Whether the request only implies it. */
  readonly implied?: boolean;
}

/** A tokenizer numbers its tokens from common to rare, which tells empty words from telling ones with no list. */
const COMMON_UP_TO = 250;
const TELLING_FROM = 3000;

/** What schemas call the things that people say in other words. The models that need a guide were trained on English. */
const IMPLIED = {
  email: /\w@\w/,
  year: /\b(19|20)\d\d\b/,
  unit: /\d ?([ckm]?m|kg|ft|lbs?|(centi|kilo)?met(er|re)s?|inch(es)?|feet|miles)\b/,
  url: /https?:\/\//,
  price: /\p{Sc}|\b(dollars|euros|cheap)/iu,
  length: /\d\D{0,12} long\b/,
  width: /\d\D{0,12} wide\b/,
  height: /\d\D{0,12} (high|tall)\b/,
  max: /\b(under|below|less than|fewer than|before|at most|up to|no more than|or less|cheaper than)\b/i,
  min: /\b(over|above|(?<!no )more than|after|at least|or (more|newer|later))\b|\d\+/i,
};

export const impliedBy = (text: string): string[] =>
  Object.entries(IMPLIED).flatMap(([word, form]) => (form.test(text) ? word : []));

/** Rare in the books and web pages that a tokenizer learns from, but part of any request. */
const COURTESIES =
  /^(please|pls|thanks?|hi|hey|hello|bye|there|who|all|ok|okay|actually|want|need|like|looking|show|tell|give|help|can|could|would|what|whats|just|only|me|you|your|i|im|m|d|ll|ve|s|t)$/;

const DENIED =
  /\b(?:no|not|never|without|except|excluding|instead of|stop \w+ing|\w+n['’]t|dont)\b((?: +(?!(?:and|but|with|so|in|for)\b)[\p{L}\p{N}-]+){1,4})/giu;

const EXCLUDED =
  /\b(?:except|excluding|instead of|(?:other|rather) than|(?<=, |but |and )not)\b([^,.;]{0,40})/gi;

export function weighWords(vocabulary: Vocabulary, text: string): Word[] {
  const said = keywordsOf(text);
  const [denied = [], excluded = []] = [DENIED, EXCLUDED].map((form) =>
    [...text.matchAll(form)].flatMap(([, words = ""]) => wordsOf(words)),
  );
  const implied = impliedBy(text).filter((word) => !said.includes(word));
  return [
    ...said.map((word) => {
      const [token = 0, ...more] = vocabulary.encode([` ${word}`]);
      const weight =
        more.length > 0 ? 1 : Math.log(token / COMMON_UP_TO) / Math.log(TELLING_FROM / COMMON_UP_TO);
      return {
        text: word,
        weight: /\d/.test(word) ? 1 : Math.min(Math.max(weight, 0), COURTESIES.test(word) ? 0.25 : 1),
        denied: denied.includes(word),
        excluded: excluded.includes(word),
      };
    }),
    ...implied.map((text) => ({ text, weight: 0.5, implied: true })),
  ];
}

export const isTelling = ({ weight }: Word): boolean => weight > 0.55;

const stem = (word: string) => word.replace(/(?<=...)(ies|ing|es|ed|[esy])$/, "").replace(/(.)\1$/, "$1");

/** 1 for two forms of a word or of a number, less for words that only begin alike, as a code and what it abbreviates do. */
function likeness(a: string, b: string): number {
  if (a === b || (/^\d+$/.test(a + b) ? Number(a) === Number(b) : a[0] === b[0] && stem(a) === stem(b)))
    return 1;
  const abbreviates = Math.min(a.length, b.length) === 3 && (a.startsWith(b) || b.startsWith(a));
  return (akin(a, b) || abbreviates) && !/\d/.test(a + b) ? 0.6 : 0;
}

export const presence = (word: string, words: readonly string[]): number =>
  words.reduce((best, other) => Math.max(best, likeness(word, other)), 0);

export const isAmong = (word: string, words: readonly string[]): boolean => presence(word, words) > 0;

/** The words of a text, and the units that are written close to their figures, as in "5cm". */
export const piecesOf = (text: string): string[] => [
  ...wordsOf(text),
  ...(text.match(/(?<=\d)[a-z]+/g) ?? []),
];

export const textsOf = (words: readonly Word[]): string[] => words.map(({ text }) => text);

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
