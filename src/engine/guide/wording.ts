import { isDelegate } from "../../agent/offer";
import { proseOf } from "../../agent/reader";
import { wordsOf } from "../../agent/words";
import type { Evidence } from "./evidence";
import { isOrder, isQuestion } from "./impression";
import { isAmong, textsOf } from "./lexicon";
import { bearsOn } from "./looks";
import { changesOf, doneOf } from "./options";
import { readable } from "./records";
import type { Attempt } from "./situation";
import { sourceOf } from "./source";

/** One short line that is not data. */
const SENTENCE = /^[^\n{}[\]]{6,160}$/;
/** A failure that a tool reports in its data, and not as an error. */
const SETBACK = /"(success|ok)":\s*false|"errors?":\s*["{[][^"\]]|"status":\s*"(error|fail)/i;
const NO_WAY = "I changed nothing, because I found no way to do that here.";
const NEAR_MISS = -1.3;

/**
 * The reply, where it is too easy to get wrong to be left to the model. Asked to report a change, a small model denies
 * that it can make one, or describes another. With none made, it claims one. An untrained one misquotes a text.
 */
export function settledReply(
  evidence: Evidence,
  trusted: boolean,
  bestScore = -Infinity,
): string | undefined {
  const { impression } = evidence;
  const changes = confirmations(evidence);
  if (changes.length > 0) return isQuestion(impression) ? undefined : changes.join("\n");

  const source = sourceOf(evidence);
  // A command that no tool comes near, as for a poem, is the model's to answer.
  if (source === undefined) return isOrder(impression) && bestScore > NEAR_MISS ? NO_WAY : undefined;
  const quoted = proseOf(source);
  if (isQuestion(impression)) return trusted ? undefined : quoted;
  if (!isOrder(impression)) return quoted;
  const isOfUse = doneOf(evidence).length === 1 || bearsOn({ result: source }, evidence);
  return isOfUse ? `I changed nothing. This is what I found:\n${quoted}` : NO_WAY;
}

/** What to add to an answer that took nothing from its source, as when the model says that the text does not tell. */
export function afterword(answer: string, source: string, { words }: Evidence): string {
  const [asked, said] = [textsOf(words), wordsOf(answer)];
  const facts = wordsOf(source.replace(/(^|, )[\p{L} ]+: /gmu, " ")).filter(
    (word) => /\d|.{4}/.test(word) && !isAmong(word, asked),
  );
  return facts.some((fact) => said.includes(fact)) ? "" : `\n\n${proseOf(source)}`;
}

/** A line for each change that has been made for this request. */
export const confirmations = (evidence: Evidence): string[] => [
  ...new Set(changesOf(evidence).map((change) => proseOf(confirmation(change)))),
];

function confirmation({ name, arguments: values, result }: Attempt): string {
  if (SENTENCE.test(result) || isDelegate(name)) return result;
  return SETBACK.test(result)
    ? `I tried to ${described(name, values)}, and got: ${readable(result)}`
    : `Done: ${described(name, values)}.`;
}

function described(name: string, values: Record<string, unknown>): string {
  const given = Object.values(values).map((value) =>
    typeof value === "string" ? value : JSON.stringify(value),
  );
  return wordsOf(name).join(" ") + (given.length > 0 ? ` (${given.join(", ")})` : "");
}
