import { logTotal } from "../logits";
import type { Logits } from "../network";
import type { Vocabulary } from "../vocabulary";
import type { Probes } from "./probes";

/** What the model makes of a request, read from its likelihoods for one word. */
export interface Impression {
  /** How much likelier the request made `word` as its topic. */
  topic(word: string): number;
  /** Log-odds that it asks for information, and not for a change. */
  readonly question: number;
}

/** The share of a word's likelihood after a blank request that is put down to habit. */
const HABIT = 0.65;

/**
 * A model too small to pick a tool from a list still knows that a sore throat is about medicine, and one pass
 * shows that for every tool at once.
 */
export function impressionOf(
  vocabulary: Vocabulary,
  { topic, blank, kind }: Probes,
  leanToQuestion: number,
): Impression {
  const at = (logits: Logits, word: string) => logits[vocabulary.encode([` ${word}`])[0]!]!;
  const [topicTotal, blankTotal] = [logTotal(topic), logTotal(blank)];
  const [command, question] = [at(kind, "command"), at(kind, "question")];
  return {
    topic: (word) => at(topic, word) - topicTotal - HABIT * (at(blank, word) - blankTotal),
    question: question - command - leanToQuestion,
  };
}
