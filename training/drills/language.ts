import type { Random } from "../../src/cli/tune/random";

export type Language = "en" | "es" | "de" | "fr";

/** One meaning in each language. A bar separates wordings, and `{name}` marks a gap. */
export type Phrase = Record<Language, string>;

export const phrase = (en: string, es: string, de: string, fr: string): Phrase => ({ en, es, de, fr });

export const oneOf = (random: Random, wordings: string): string => random.pick(wordings.split("|"));

export const capital = (text: string): string => text.replace(/\p{L}|\d/u, (first) => first.toUpperCase());

type Gaps = Record<string, string | number>;

/** The two speakers of one chat, who keep to one language. */
export interface Voice {
  language: Language;
  say: (words: Phrase, gaps?: Gaps) => string;
  visitor: (text: string) => string;
  reply: (words: Phrase, gaps?: Gaps) => string;
}

const CHATTY = phrase(
  "hi, {text}|ok, {text}|sorry to bother you, but {text}|I'm in a bit of a rush, {text}|right, {text}|hmm, {text}",
  "hola, {text}|bueno, {text}",
  "hallo, {text}|also, {text}",
  "bonjour, {text}|bon, {text}",
);

export function createVoice(random: Random): Voice {
  const language = random.chance(0.2) ? random.pick<Language>(["es", "de", "fr"]) : "en";
  const say = (words: Phrase, gaps: Gaps = {}) =>
    oneOf(random, words[language]).replace(/\{(\w+)\}/g, (gap, name: string) => String(gaps[name] ?? gap));
  let opening = true;
  return {
    language,
    say,
    visitor(text) {
      const line = opening && random.chance(0.25) ? say(CHATTY, { text }) : text;
      opening = false;
      // Lower case makes the model match a name by its letters, not by its tokens.
      return `U: ${random.chance(0.25) ? line.toLowerCase() : random.chance(0.6) ? capital(line) : line}`;
    },
    reply: (words, gaps) => `A: ${capital(say(words, gaps)).replace(/\.$/, "")}.`,
  };
}
