import { wordsOf } from "../../../agent/words";
import { options, type Member } from "../grammar/shape";
import { isAmong, overlaps, type Word } from "./lexicon";
import type { Situation } from "./situation";

/** How schemas end the name of a member that points at something. */
const REFERENCE_NAME = /^(id|uuid|guid|slug|sku|ref|reference|handle)$/;
/** A run of characters that no sentence has: one with digits, or with parts joined by a mark. */
const IDENTIFIER = /(?<![\w:-])(?=[\w:-]{0,60}?(?:\d|\w[_:-]\w))\w[\w:-]+\w/g;
/** A flat JSON object, or else a line. */
const RECORD = /\{[^{}]*\}|^[^{}\n]+$/gm;
const JSON_PAIR = /"([^"]+)":\s*(?:"([^"]+)"|(\d+))/g;

/** Less overlap than this comes from words like "the". */
const MATCH = 0.3;

const namesReference = (name: string) => REFERENCE_NAME.test(wordsOf(name).at(-1) ?? "");

/** Whether a member's value can only be copied from somewhere, never worked out from the request. */
export const isReference = ({ name, shape }: Member): boolean =>
  namesReference(name) && options(shape).some(({ kind }) => ["string", "integer", "number"].includes(kind));

/** Prose has hyphenated words too, so one without digits counts only on a line that says what it is. */
function identifiersInProse(line: string, member: string): string[] {
  const labelled = wordsOf(line).includes(wordsOf(member).at(-1)!);
  return (line.match(IDENTIFIER) ?? []).filter((each) => /\d/.test(each) || (labelled && each !== member));
}

function identifiersIn(record: string, member: string): string[] {
  const pairs = [...record.matchAll(JSON_PAIR)].map(([, key = "", text, digits = ""]) => ({
    key,
    value: text ?? digits,
  }));
  if (pairs.length === 0) return identifiersInProse(record, member);
  // `order_id` is found under its own name or as `id`, but `line_id` is another thing.
  const name = wordsOf(member).join(" ");
  const under = (test: (key: string) => boolean) =>
    pairs.filter(({ key }) => test(wordsOf(key).join(" "))).map(({ value }) => value);
  const exact = under((key) => key === name);
  return exact.length > 0
    ? exact
    : under((key) => key === "id" || ` ${name}`.endsWith(` ${key}`) || key.endsWith(` ${name}`));
}

/** Those that the person typed, or else those of the latest records that suit the request best. */
export function candidatesFor(
  { name }: Member,
  { request, previous, recent }: Situation,
  words: readonly Word[],
) {
  // An id that was passed under another name belongs to another kind of thing, as do those listed with it.
  const others = recent.flatMap((call) =>
    Object.entries(call.arguments).flatMap(([key, value]) =>
      key !== name && namesReference(key) ? String(value) : [],
    ),
  );
  const all = recent
    .filter(({ failed }) => !failed)
    .flatMap(({ result, arguments: given }, age) => [
      // A call that was given an id answered about that thing.
      {
        values: identifiersIn(JSON.stringify(given), name),
        text: result.match(RECORD)?.length === 1 ? result : "",
        age,
      },
      ...(result.match(RECORD) ?? []).map((text) => ({ values: identifiersIn(text, name), text, age })),
    ])
    .filter(({ values }) => values.length > 0)
    .map((record) => ({ ...record, words: wordsOf(record.text) }));
  const ofOthers = all
    .filter(({ values }) => values.some((value) => others.includes(value)))
    .map(({ age }) => age);
  const records = all.filter(({ age }) => !ofOthers.includes(age));

  const typed = (request.match(IDENTIFIER) ?? []).filter(
    (each) => /\d/.test(each) && !/^[\d:]+[-:][\d:-]+$/.test(each),
  );
  // A bare number is as likely a price or a year, so it yields to ids that were seen.
  const sure = typed.filter(
    (each) => /[a-z]/i.test(each) || records.some(({ values }) => values.includes(each)),
  );
  if (sure.length > 0 || records.length === 0)
    return { values: sure.length > 0 ? sure : typed, matched: sure.length > 0 };

  const scoresFor = (asked: readonly Word[]) =>
    overlaps(asked, records, (record, word) => Number(isAmong(word, record.words)));
  const earlier = wordsOf(previous).map((text) => ({ text, weight: text.length > 3 ? 0.5 : 0 }));
  const scores =
    [scoresFor(words), scoresFor(earlier)].find((each) => Math.max(...each) > MATCH) ?? records.map(() => 0);
  const best = Math.max(...scores);
  const suited = records.filter((_, at) => scores[at]! >= 0.8 * best);
  const latest = suited.filter(({ age }) => age === suited[0]!.age);
  return { values: [...new Set(latest.flatMap(({ values }) => values))], matched: best > 0 };
}
