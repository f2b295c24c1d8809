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

export const isQuestion = ({ question }: Impression): boolean => question >= 0;
export const isCommand = ({ question }: Impression): boolean => question < -1;
/** So plainly one that a reply made from a lookup would not do. */
export const isOrder = ({ question }: Impression): boolean => question < -1.5;

/** The share of a word's likelihood after a blank request that is put down to habit. */
const HABIT = 0.65;

/** How a clause begins when it only wants to know or to see something. */
const ENQUIRY =
  /(?:^|[.,:;!?]\s+)(?:(?:please|can you|could you|and|so|ok) )*(?:(?:wh(?:at|ich|en|ere|o|y)|how|is|are|was|were|do(?! not| a | it)|does|did|has|have(?! it)|any|got any)(?:'?s|thing)?|show|find|list|search|look|looking|tell me)\b/i;
/** "Find it and book it" wants more than to see. */
const FOLLOWED_UP = /\b(?:and|then) (?!is|was|show|tell|give|list|find)\w+ (?:it|them|that one)\b/i;
const POLITE = /\b(can|could|would|will) (you|i|we)\b/i;

/** The wording is a surer sign than the model's `opinion`, which settles what that leaves open. */
function questionOdds(request: string, opinion: number): number {
  if (ENQUIRY.test(request) && !FOLLOWED_UP.test(request)) return opinion + 1.2;
  return request.includes("?") && !POLITE.test(request) ? opinion + 0.5 : Math.min(opinion, -0.1) - 1;
}

/**
 * A model too small to pick a tool from a list still knows that a sore throat is about medicine, and one pass
 * shows that for every tool at once.
 */
export function impressionOf(
  vocabulary: Vocabulary,
  { topic, blank, kind }: Probes,
  request: string,
  leanToQuestion: number,
): Impression {
  const at = (logits: Logits, word: string) => logits[vocabulary.encode([` ${word}`])[0]!]!;
  const [topicTotal, blankTotal] = [logTotal(topic), logTotal(blank)];
  const [command, question] = [at(kind, "command"), at(kind, "question")];
  return {
    topic: (word) => at(topic, word) - topicTotal - HABIT * (at(blank, word) - blankTotal),
    question: questionOdds(request, (question - command - leanToQuestion) / 2),
  };
}
