import { wordsOf } from "../../agent/words";
import type { Prompt } from "../../types/provider";
import type { Reply } from "../reply";
import type { Vocabulary } from "../vocabulary";
import { impressionOf, type Impression } from "./impression";
import { isTelling, weighWords, type Word } from "./lexicon";
import { mentionsIn, type Mention } from "./mentions";
import type { Prober } from "./probes";
import { holds, profilesOf, type Profile } from "./profile";
import { situationOf, type Situation } from "./situation";
import { isForeign, respell } from "./spelling";
import { exchange } from "./transcript";

/** All that the guide knows at one step. */
export interface Evidence {
  readonly system: string;
  readonly situation: Situation;
  readonly profiles: readonly Profile[];
  /** The request in plain English, to choose by. Values are still copied from the request itself. */
  readonly english: string;
  readonly foreign: boolean;
  readonly words: readonly Word[];
  /** Those of the request before. */
  readonly earlier: readonly Word[];
  readonly mentions: readonly Mention[];
  readonly impression: Impression;
}

/** Whether no tool knows a word. It then probably names something that has to be looked up. */
export const isStrange = ({ text }: Word, profiles: readonly Profile[]): boolean =>
  !/\d/.test(text) && !profiles.some((each) => holds(each, text));

export const strangeWords = ({ words, profiles }: Evidence): Word[] =>
  words.filter((word) => isTelling(word) && isStrange(word, profiles));

export async function gather(
  { vocabulary, prober, leanToQuestion }: { vocabulary: Vocabulary; prober: Prober; leanToQuestion: number },
  reply: Reply,
  prompt: Prompt,
): Promise<Evidence> {
  const [situation, profiles] = [situationOf(prompt), profilesOf(prompt)];
  const { request } = situation;
  const foreign = isForeign(vocabulary, request);
  const known = [...new Set(profiles.flatMap(({ words }) => Object.values(words).flat()))];
  const english = foreign
    ? `${request} (${await prober.english(reply, request)})`
    : respell(vocabulary, request, known);
  const probes = await prober.about(reply, exchange({ ...situation, request: english }));
  // Any foreign word is rare to the tokenizer, which says nothing of its weight.
  const translated = wordsOf(english.slice(request.length));
  const untranslated = foreign ? wordsOf(request).filter((word) => !translated.includes(word)) : [];
  return {
    system: prompt.system,
    situation,
    profiles,
    english,
    foreign,
    words: weighWords(vocabulary, english).map((word) =>
      untranslated.includes(word.text) ? { ...word, weight: /^[a-z]{1,3}$/.test(word.text) ? 0 : 0.5 } : word,
    ),
    earlier: weighWords(vocabulary, situation.previous?.request ?? ""),
    mentions: mentionsIn(request, foreign),
    impression: impressionOf(
      vocabulary,
      probes,
      foreign ? english.slice(request.length + 2) : english,
      leanToQuestion,
    ),
  };
}
