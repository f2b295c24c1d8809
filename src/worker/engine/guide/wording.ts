import { CUT_NOTE, excerpt } from "../../../agent/excerpt";
import { isDelegate } from "../../../agent/offer";
import { proseOf } from "../../../agent/reader";
import { wordsOf } from "../../../agent/words";
import type { Evidence } from "./evidence";
import { isOrder, isQuestion } from "./impression";
import { isAmong, overlaps, presence, textsOf } from "./lexicon";
import { bearsOn } from "./looks";
import { changesOf, doneOf } from "./options";
import { matching, readable, recordsIn, singledOut } from "./records";
import type { Attempt } from "./situation";

/** A small model finds a fact in a result up to this long. Of a longer one it can use only the `BEST` part. */
export const WHOLE_CHARS = 900;
const BEST = { chars: 480, share: 0.5 };
/** One short line that is not data. */
const SENTENCE = /^[^\n{}[\]]{6,160}$/;
/** A failure that a tool reports in its data, and not as an error. */
const SETBACK = /"(success|ok)":\s*false|"errors?":\s*["{[][^"\]]|"status":\s*"(error|fail)/i;
const DATA = /[{[]\s*"/;

/** The text to answer from: the latest result, or an earlier one where that bears much more on the request. */
export function sourceOf(evidence: Evidence): string | undefined {
  const { words, english } = evidence;
  const done = doneOf(evidence);
  // A record that was opened is about the request, whatever words it uses.
  const opened = done.findLastIndex(
    (call) => Object.keys(call.arguments).length > 0 && (call.result.length > 80 || bearsOn(call, evidence)),
  );
  const results = done
    .slice(Math.max(opened, 0))
    .map(({ result }) => result)
    .reverse();
  const held = results.map((result) => [...new Set(wordsOf(result))]);
  const scores = overlaps(words, held, (own, word) => presence(word, own));
  const result =
    opened >= 0 && opened < done.length - 1 ? results[0] : results[scores.indexOf(Math.max(...scores))];
  const part = result && DATA.test(result) ? readable(bestRecords(result, evidence)) : result;
  if (!part || part.length <= WHOLE_CHARS) return part;
  // "How long" says what kind of answer is wanted, and not where it is.
  const best = excerpt(part, english.replace(/\bhow \w+/i, ""), BEST.chars, BEST.share);
  return best
    .replace(CUT_NOTE, "")
    .replace(/(\s*…)+\s*/g, " … ")
    .replace(/^ … /, "");
}

/** Of a list of records, those that the request is about. */
function bestRecords(result: string, { words, english }: Evidence): string {
  const entries = recordsIn(result).flatMap((text) => (/":\s*["\d]/.test(text) ? { text } : []));
  const isList = entries.length > 1 && new Set(entries.map(({ text }) => text.split(":")[0])).size === 1;
  const hasIds = entries.every(({ text }) => /^\{\s*"\w*(id|slug|reference|name)"/i.test(text));
  if (!isList || !hasIds) return result;
  const matched = matching(entries, words);
  const single = singledOut(matched.length > 0 ? matched : entries, english);
  return (single ? [single] : matched).map(({ text }) => text).join("\n") || result;
}

/**
 * The reply, where it is too easy to get wrong to be left to the model. Asked to report a change, a small model denies
 * that it can make one, or describes another. With none made, it claims one. An untrained one misquotes a text.
 */
export function settledReply(evidence: Evidence, trusted: boolean): string | undefined {
  const { impression } = evidence;
  const changes = changesOf(evidence);
  if (changes.length > 0)
    return !isQuestion(impression) ? proseOf([...new Set(changes.map(confirmation))].join("\n")) : undefined;

  const source = sourceOf(evidence);
  if (source === undefined) return undefined;
  const quoted = proseOf(source);
  if (isQuestion(impression)) return trusted ? undefined : quoted;
  if (!isOrder(impression)) return quoted;
  const isOfUse = doneOf(evidence).length === 1 || bearsOn({ result: source }, evidence);
  return isOfUse
    ? `I changed nothing. This is what I found:\n${quoted}`
    : "I changed nothing, because I found no way to do that here.";
}

/** What to add to an answer that took nothing from its source, as when the model says that the text does not tell. */
export function afterword(answer: string, source: string, { words }: Evidence): string {
  const [asked, said] = [textsOf(words), wordsOf(answer)];
  const facts = wordsOf(source.replace(/(^|, )[\p{L} ]+: /gmu, " ")).filter(
    (word) => /\d|.{4}/.test(word) && !isAmong(word, asked),
  );
  return facts.some((fact) => said.includes(fact)) ? "" : `\n\n${proseOf(source)}`;
}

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
