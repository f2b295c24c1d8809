import type { Mention } from "./mentions";

const DAY = 86400;
export const SECONDS_IN = new Map(
  Object.entries({ sec: 1, min: 60, hour: 3600, day: DAY, week: 7 * DAY, month: 30 * DAY, year: 360 * DAY }),
);
const SCALES = new Map(
  Object.entries({ "%": 0.01, percent: 0.01, k: 1e3, thousand: 1e3, million: 1e6, billion: 1e9 }),
);
const NUMBER_WORDS = "zero one two three four five six seven eight nine ten eleven twelve".split(" ");
const SPELLED = NUMBER_WORDS.join("|");

const NUMBER = new RegExp(
  String.raw`(?<![a-z\d.])(?:((?<![^\s(\[=:])-)?(\d+,\d\d?(?!,\d| and \d)|\d+(?:,\d{3})*(?:\.\d+)?|\.\d+)(?!\.?\d)(e[-+]?\d+)?|(${SPELLED})\b)` +
    String.raw`(?:[ -]?(%|(?:percent|k|thousand|[mb]illion)\b|${[...SECONDS_IN.keys()].join("|")}))?`,
  "g",
);
const SPOKEN_TIME = new RegExp(String.raw`\b(quarter|half) (past|to) (\d+|${SPELLED})\b`, "gi");

/** Rewords the quantities and times that are said without a number. */
export const inFigures = (text: string): string =>
  text
    .replace(SPOKEN_TIME, (_, part: string, way: string, hour: string) => {
      const hours = Number(hour) || NUMBER_WORDS.indexOf(hour.toLowerCase());
      return /to/i.test(way) ? `${hours - 1}:45` : `${hours}:${/half/i.test(part) ? 30 : 15}`;
    })
    .replace(/\bhalf an hour\b/gi, "30 minutes")
    .replace(/\ban? (hour|day|week) and a half\b/gi, "1.5 $1s")
    .replace(/\b(twice|a (couple|pair) of)\b/gi, "two")
    .replace(/\b((just|only) (for )?me|myself|alone|an?(?= (hour|day|week|month|year)\b))\b/gi, "one");

/** A comma before three digits groups thousands, and before fewer is a decimal mark or a list's. */
function valuesOf(digits: string): string[] {
  const plain = digits.replace(/,(?=\d{3}(?!\d))/g, "");
  return plain.includes(",") ? [plain.replace(",", "."), ...plain.split(",")] : [plain];
}

export const figuresIn = (text: string): Mention[] =>
  Array.from(text.replace(/[A-Z]/g, (letter) => letter.toLowerCase()).matchAll(NUMBER), (found) => {
    const [whole, sign = "", digits = "", power = "", word, unit = ""] = found as (string | undefined)[];
    const values = word
      ? [NUMBER_WORDS.indexOf(word)]
      : valuesOf(digits)
          .map((value) => Number(sign + value + power))
          .filter(Number.isFinite);
    const [scale = 1, seconds] = [SCALES.get(unit), SECONDS_IN.get(unit)];
    const scaled = values.map((value) => Number((value * scale).toPrecision(15)));
    return {
      kind: "number",
      // A tool may count in millions or in percent, but hardly in "k".
      readings: [...new Set([...scaled, ...(unit === "k" ? [] : values)])],
      place: { text, start: found.index, end: found.index + whole!.length - (seconds ? unit.length : 0) },
      isPercent: scale < 1,
      seconds: seconds && values[0]! * seconds,
      // "The red one" counts nothing.
      faint: word === "one",
    };
  });
