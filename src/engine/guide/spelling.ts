import type { Vocabulary } from "../vocabulary";

/** Lower-case words of their own, which leaves out names, addresses and codes. */
const PLAIN_WORD = /(?<![^\s"(])\p{Ll}{3,}(?=[,.!?)"]*(?:\s|$))/gu;
const OTHER_SCRIPT = /[^\P{L}\p{sc=Latin}]/gu;

/** Small words of other languages that an English tokenizer knows too. */
const SMALL_WORDS =
  /^(por|para|una?|los|las|que|del|con|der|das|und|ich|ist|auf|mit|les|des|mon|est|une|sur|uma|het|een)$/;

const isOneToken = (vocabulary: Vocabulary, word: string) => vocabulary.encode([` ${word}`]).length === 1;

/** An English model's tokenizer has a token for most English words, and for few others. */
export function isForeign(vocabulary: Vocabulary, text: string): boolean {
  const words =
    text
      .slice(0, 400)
      .replace(/^./, (initial) => initial.toLowerCase())
      .match(PLAIN_WORD) ?? [];
  const strange = words.filter((word) => SMALL_WORDS.test(word) || !isOneToken(vocabulary, word));
  return (
    (strange.length > 1 && strange.length >= words.length / 2) ||
    (text.match(OTHER_SCRIPT)?.length ?? 0) > text.length / 3 ||
    (/[^\P{L}\p{ASCII}]/u.test(text) && strange.length >= words.length / 3)
  );
}

/** Two words are one slip apart if leaving at most a letter out of each makes them the same. */
const shortenings = (word: string) => [
  word,
  ...Array.from(word, (_, at) => word.slice(0, at) + word.slice(at + 1)),
];

/** Mends each word that the tokenizer does not know and that is one slip away from one of `known`. */
export function respell(vocabulary: Vocabulary, text: string, known: readonly string[]): string {
  return text.replace(PLAIN_WORD, (word) => {
    if (word.length < 4 || word.length > 20 || isOneToken(vocabulary, word)) return word;
    const near = known.filter((other) => other.length > 3 && other.slice(0, 1) === word.slice(0, 1));
    if (near.some((other) => other === word || `${other}s` === word)) return word;
    const slips = shortenings(word);
    return near.find((other) => shortenings(other).some((slip) => slips.includes(slip))) ?? word;
  });
}
