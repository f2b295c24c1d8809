import { CUT_NOTE, excerpt } from "../../agent/excerpt";
import { wordsOf } from "../../agent/words";
import type { Evidence } from "./evidence";
import { overlaps, presence } from "./lexicon";
import { bearsOn } from "./looks";
import { doneOf } from "./options";
import { matching, readable, recordsIn, singledOut } from "./records";

/** A small model finds a fact in a result up to this long. Of a longer one it can use only the `BEST` part. */
export const WHOLE_CHARS = 900;
const BEST = { chars: 480, share: 0.5 };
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
