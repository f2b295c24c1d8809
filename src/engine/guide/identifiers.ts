import { wordsOf } from "../../agent/words";
import { isAmong } from "./lexicon";
import type { Slot } from "./slots";

/** How schemas end the name of a member that points at something, and how they begin its description. */
const REFERENCE_NAME = /^(id|uuid|guid|slug|sku|ref|reference|handle)$/;
const REFERENCE_NOTE =
  /^(\w+ ){0,2}(([Ii][Dd]|[Ss]lug)\b|(code|number|key) from\b)|\b[Ff]rom \w+([_.-]|[a-z](?=[A-Z]))\w+\.?$/;
/** A run of characters that no sentence has: one with digits, or with parts joined by a mark. */
const IDENTIFIER = /(?<![\w:-]|\w[./])(?=[\w:./-]{0,60}?(?:\d|\w[_:-]\w))\w(?:[\w:-]|[./](?=\w))+\w/g;
const BRACKETED = /[[`]([\w.:-]+)[\]`]/;
/** That of a Markdown table's row, if it has a digit. */
const FIRST_CELL = /^\| (?=[^|]*\d)([^|]{1,24}) \|/;
const DATE_OR_TIME = /^[\d:]+[-:][\d:-]+$/;
const JSON_PAIR = /"([^"]+)":\s*(?:"([^"]+)"|(\d+))/g;

export const namesReference = (name: string): boolean => REFERENCE_NAME.test(wordsOf(name).at(-1) ?? "");

/** Whether a member's value can only be copied from somewhere, never worked out from the request. */
export const isReference = ({ name, kind, description = "" }: Slot): boolean =>
  ["text", "number", "other"].includes(kind) && (namesReference(name) || REFERENCE_NOTE.test(description));

const lookalikesIn = (text: string) =>
  [...text.matchAll(IDENTIFIER)].filter(([each]) => !DATE_OR_TIME.test(each));

/** What a person typed that could be an id. Prose has hyphenated words too, so it takes a digit. */
export const typedIdentifiers = (request: string): string[] =>
  lookalikesIn(request).flatMap(([each]) => (/\d/.test(each) ? each : []));

/** The numbers that a person called by the member's name, as in "order 12" or "#12". */
export function labelledNumbers(request: string, { name }: Slot): string[] {
  const labels = [...wordsOf(name), "number"];
  const numbers = [...request.matchAll(/(?:#|\b(\p{L}{1,20}):? )(\d+)(?![\w.:-]?\w)/gu)];
  return numbers.flatMap(([, label, id = ""]) => (!label || labels.includes(label.toLowerCase()) ? id : []));
}

/** What a line labels with the member's name. Failing that, whatever in it looks most like an id. */
function identifiersInProse(line: string, slot: Slot): string[] {
  const all = lookalikesIn(line).filter(([each]) => each !== slot.name);
  const labelOf = (index: number) => wordsOf(line.slice(Math.max(index - 40, 0), index)).at(-1) ?? "";
  const labelled = all.filter(({ index }) => isAmong(labelOf(index), wordsOf(slot.name)));
  if (labelled.length > 0 || !isReference(slot)) return labelled.map(([each]) => each);
  const bracketed = BRACKETED.exec(line)?.[1] ?? FIRST_CELL.exec(line)?.[1];
  if (bracketed) return [bracketed];
  // A bare number is an id only where it opens the line or follows a "#".
  const coded = all.find(({ 0: each, index }) =>
    /^\d/.test(each) ? index < 4 || line[index - 1] === "#" : /\d/.test(each),
  );
  return coded ? [coded[0]] : [];
}

/** The ids that one record holds for `slot`. */
export function identifiersIn(record: string, slot: Slot): string[] {
  const pairs = [...record.matchAll(JSON_PAIR)].map(([, key = "", text, digits = ""]) => ({
    key: wordsOf(key).join(" "),
    value: text ?? digits,
  }));
  if (pairs.length === 0) return identifiersInProse(record, slot);
  if (!isReference(slot)) return [];
  // `order_id` is found under its own name or as `id`, but `line_id` is another thing.
  const name = wordsOf(slot.name).join(" ");
  const tests = [
    (key: string) => key === name,
    (key: string) => key === "id" || ` ${name}`.endsWith(` ${key}`) || key.endsWith(` ${name}`),
    (key: string) => REFERENCE_NAME.test(key) || key === "code" || key.startsWith(`${name} `),
  ];
  const found = tests.map((test) => pairs.filter(({ key }) => test(key))).find((each) => each.length > 0);
  return found?.map(({ value }) => value) ?? [];
}
