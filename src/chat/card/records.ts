import { isRecord } from "../../shared/errors";
import { dataIn } from "../../shared/exact-json";
import { sameStem, isKeyName, wordsOf } from "../../agent/text/words";
import type { MessagePart, ToolPart } from "../../types/widget";

export interface NamedRecord {
  readonly name: string;
  /** The id first, then the record's other plain properties. */
  readonly details: readonly (readonly [string, unknown])[];
}

export type FindRecord = (argument: string, id: unknown) => NamedRecord | undefined;

interface RecordMatch extends NamedRecord {
  /** The words that tell what kind of record it is: those of its key, its place in the result, and its tool. */
  readonly kind: readonly string[];
}

/** How programmers end the name of the property that a person knows a record by. */
const NAME_KEY = /^(name|title|label|subject)$/;
const LINE_CHARS = 120;
const DEPTH = 8;

const isScalar = (value: unknown): value is string | number =>
  typeof value === "string" || typeof value === "number";
const kindWords = (name: string) => wordsOf(name).filter((each) => !isKeyName(each));

/** The property that identifies `data` itself. A `customer_id` beside an `id` points to some other record. */
function ownKey(data: Record<string, unknown>, argument: string, id: string): string | undefined {
  const keys = Object.keys(data).filter(isKeyName);
  const bare = keys.filter((key) => kindWords(key).length === 0);
  const own = bare.length > 0 ? bare : keys.slice(0, 1);
  const candidates = own.length > 0 ? own : [argument];
  return candidates.find((key) => isScalar(data[key]) && String(data[key]) === id);
}

function inData(data: unknown, argument: string, id: string, path: readonly string[]): RecordMatch[] {
  if (path.length > DEPTH) return [];
  if (Array.isArray(data)) return data.flatMap((item) => inData(item, argument, id, [...path, ""]));
  if (!isRecord(data)) return [];
  const inner = Object.entries(data).flatMap(([key, value]) => inData(value, argument, id, [...path, key]));
  const key = ownKey(data, argument, id);
  if (key === undefined) return inner;
  const others = Object.entries(data).filter(
    ([each, value]) => each !== key && (isScalar(value) || typeof value === "boolean"),
  );
  const texts = others.filter(
    ([each, value]) => typeof value === "string" && value.trim() && !isKeyName(each),
  );
  // A record that the argument names in words, such as a colour, is not looked up by its other properties.
  if (!isKeyName(key) && !/\d/.test(id)) return inner;
  const name = texts.find(([each]) => NAME_KEY.test(wordsOf(each).at(-1) ?? "")) ?? texts[0];
  if (!name) return inner;
  const details = [[key, id] as const, ...others.filter((each) => each !== name)];
  return [{ name: String(name[1]), details, kind: [...path, key].flatMap(kindWords) }, ...inner];
}

/** In a result that is prose, the record is the short line that holds the id. */
const inProse = (text: string, id: string, tool: string): RecordMatch[] =>
  text
    .split(/[\n;]/)
    .map((line) => line.trim())
    .filter(
      (line) => line !== id && line.length <= LINE_CHARS && line.split(/[^\p{L}\p{N}_-]+/u).includes(id),
    )
    .map((name) => ({ name, details: [], kind: kindWords(tool) }));

function inResult({ name, output }: ToolPart, argument: string, id: string): RecordMatch[] {
  const texts = output?.content.flatMap(({ text }) => text ?? []) ?? [];
  const data = [output?.structuredContent, ...texts.map(dataIn)];
  const records = data.flatMap((each) => inData(each, argument, id, [name]));
  // A bare number in prose is as likely a count or a price.
  if (records.length > 0 || !isKeyName(argument) || !/\p{L}/u.test(id)) return records;
  return texts.flatMap((text) => (dataIn(text) ? [] : inProse(text, id, name)));
}

/**
 * Looks an id up in the results among `parts`. The wrong record on an approval card is worse than a bare id, so it
 * finds nothing where there is doubt.
 */
export function recordFinder(parts: readonly MessagePart[], tool: string): FindRecord {
  const results = parts
    .flatMap((part) => (part.type === "tool" && part.state === "done" ? [part] : []))
    .reverse();
  return (argument, value) => {
    if (!isScalar(value)) return undefined;
    const id = String(value);
    // Every table has a row 2, so a small number needs more than its value to tell which record it is.
    const isCommon = /^-?[\d.]{0,6}$/.test(id);
    if (isCommon && !isKeyName(argument)) return undefined;
    const wanted = kindWords(argument).length > 0 ? kindWords(argument) : kindWords(tool);
    const isOfKind = ({ kind }: RecordMatch) =>
      kind.some((each) => wanted.some((other) => sameStem(each, other)));
    const found = results.map((result) => inResult(result, argument, id));
    const ofKind = found.map((each) => each.filter(isOfKind)).find((each) => each.length > 0);
    const likely = ofKind ?? (isCommon ? [] : (found.find((each) => each.length > 0) ?? []));
    return new Set(likely.map(({ name }) => name)).size === 1 ? likely[0] : undefined;
  };
}
