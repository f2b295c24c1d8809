import { wordsOf } from "../../agent/words";
import { overlaps, presence, type Word } from "./lexicon";

/** One thing that a result lists. */
export interface Entry {
  readonly text: string;
}

const FLAT_OBJECT = /\{[^{}]*\}/g;
/** A record's keys are the same in every record. */
const KEYS = /"[^"]*":/g;
const KEYS_AND_REMARKS =
  /"\w*(?:comment|note|description|body|review|message)s?":\s*"(?:[^"\\]|\\.)*"|"[^"]*":/gi;
/** Less overlap than this comes from words like "the". */
const MATCH = 0.35;

const PRICE =
  /(?:price|cost|fee|rate|rent|amount|usd|eur|gbp)\w*"?:\s*"?\p{Sc}?([\d.]+)|\p{Sc} ?([\d.]+)|([\d.]+) ?(?:\p{Sc}|[A-Z]{3}\b)/iu;
const RATING = /(?:rating|rated|stars|score)"?:? *([\d.]+)/i;
const DAY = /\b(\d{4}-\d\d-\d\d(?:\D{1,12}\d\d:\d\d)?)|(?<![\w-])((?:19|20)\d\d)\b/;

/** The words that pick a record by comparing it with the rest: what is compared, and whether the most wins. */
const EXTREMES = [
  { said: /\b(cheapest|least expensive|lowest price)/i, by: PRICE, sign: -1 },
  { said: /\b(priciest|dearest|most expensive)/i, by: PRICE, sign: 1 },
  { said: /\b(best|top|highest)[ -]r(at|eview)/i, by: RATING, sign: 1 },
  { said: /\b(newest|latest|later|most recent|last)\b/i, by: DAY, sign: 1 },
  { said: /\b(oldest|earliest|earlier|soonest|next|first)\b/i, by: DAY, sign: -1 },
];
const ORDINALS = ["first", "second", "third", "fourth", "fifth"];

/** Each JSON object without those inside it, and then each line. A result may have been cut, so it cannot be parsed. */
export function recordsIn(result: string): string[] {
  const objects = result.match(FLAT_OBJECT);
  return objects
    ? [...objects, ...recordsIn(result.replace(FLAT_OBJECT, ""))]
    : (result.match(/.*\S.*/g) ?? []);
}

const JSON_PART = /("(?:[^"\\]|\\.)*")(\s*:\s*)?|\s*[{}]\s*,?|[[\]]|,\s*/g;

/** JSON, whole or cut, as people read it: a line for each record, with its keys in words. */
export function readable(json: string): string {
  const text = json.replace(JSON_PART, (mark, quoted?: string, colon?: string) => {
    if (!quoted) return /[{}]/.test(mark) ? "\n" : mark.startsWith(",") ? ", " : "";
    const inner = quoted.slice(1, -1).replace(/\\(["\\/])|\\[nrt]/g, (_, escaped?: string) => escaped ?? " ");
    return colon ? `${wordsOf(inner).join(" ")}: ` : inner;
  });
  return (text.match(/[^\s,](.*[^\s,])?/g) ?? []).join("\n");
}

const MONTH = new Intl.DateTimeFormat("en", { month: "long" });

const withMonth = (date: string, month: string) =>
  `${date} ${MONTH.format(new Date(2000, Number(month) - 1))}`;

const withTimeOfDay = (time: string, hour: string) =>
  `${time} ${Number(hour) % 12 || 12}${Number(hour) < 12 ? "am morning" : Number(hour) < 18 ? "pm afternoon" : "pm evening"}`;

function sharingMost<Each extends Entry>(
  entries: readonly Each[],
  words: readonly Word[],
  ignored: RegExp,
): Each[] {
  if (words.length === 0) return [];
  const held = entries.map(({ text }) =>
    wordsOf(
      text
        .replace(ignored, " ")
        .replace(/\b\d{4}-(\d\d)-\d\d/g, withMonth)
        .replace(/\b(\d\d):\d\d\b/g, withTimeOfDay),
    ),
  );
  const scores = overlaps(words, held, (own, word) => presence(word, own) ** 2);
  const best = Math.max(...scores);
  return best > MATCH ? entries.filter((_, at) => scores[at]! >= 0.85 * best) : [];
}

/** The entries that share the most with `words`, or none where nothing is shared. What anyone can write counts last. */
export function matching<Each extends Entry>(entries: readonly Each[], words: readonly Word[]): Each[] {
  const unwanted = sharingMost(
    entries,
    words.filter(({ excluded }) => excluded),
    KEYS,
  );
  const left = entries.filter((entry) => !unwanted.includes(entry));
  const wanted = words.filter(({ excluded }) => !excluded);
  const byName = sharingMost(left, wanted, KEYS_AND_REMARKS);
  const best = sharingMost(byName.length > 0 ? byName : left, wanted, KEYS);
  return best.length > 0 ? best : byName;
}

/** Whether a record is of the same sort as what was named, but another: a "Lemon tree" for "the apple tree". */
export function isAnother({ text }: Entry, words: readonly Word[], strange: readonly Word[]): boolean {
  const own = wordsOf(text);
  const at = words.findIndex((word) => strange.includes(word) && presence(word.text, own) === 1);
  const isQualified = at > 0 && strange.includes(words[at - 1]!);
  return isQualified && new RegExp(`\\p{L} ${words[at]!.text}`, "iu").test(text);
}

/** The entry that `request` singles out by comparison or by its place, if it does. */
export function singledOut<Each extends Entry>(entries: readonly Each[], request: string): Each | undefined {
  const { by, sign = 0 } = EXTREMES.find(({ said }) => said.test(request)) ?? {};
  const figures = entries.map(
    ({ text }) =>
      sign *
      Number(
        by
          ?.exec(text)
          ?.findLast(Boolean)
          ?.replace(/[^\d.]/g, ""),
      ),
  );
  const extreme = entries[figures.indexOf(Math.max(...figures.filter(Number.isFinite)))];
  return extreme ?? entries[ORDINALS.findIndex((ordinal) => wordsOf(request).includes(ordinal))];
}
