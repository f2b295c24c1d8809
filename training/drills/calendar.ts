import type { Random } from "../../src/cli/tune/random";
import { clock, DAY_MS, isoDate } from "./figures";
import { oneOf, phrase, type Voice } from "./language";

/** What the visitor says, and what the tool must get. */
export interface Spoken {
  words: string;
  value: string;
}

const TODAY = phrase("today", "hoy", "heute", "aujourd'hui");
const TOMORROW = phrase("tomorrow", "mañana", "morgen", "demain");
const DAY_AFTER = phrase("the day after tomorrow", "pasado mañana", "übermorgen", "après-demain");
const ON = phrase("on {date}|for {date}", "el {date}", "am {date}", "le {date}");
const SUFFIXES: Record<string, string> = { one: "st", two: "nd", few: "rd" };
const ordinal = (day: number) =>
  `${day}${SUFFIXES[new Intl.PluralRules("en", { type: "ordinal" }).select(day)] ?? "th"}`;

function dateWords(random: Random, { language }: Voice, ms: number, withYear: boolean): string {
  const date = new Date(ms);
  const day = date.getUTCDate();
  const short = language === "en" && random.chance(0.3);
  const month = date.toLocaleString(language, { month: short ? "short" : "long", timeZone: "UTC" });
  const words = {
    en: oneOf(
      random,
      `${day} ${month}|${month} ${day}|${month} ${ordinal(day)}|the ${ordinal(day)} of ${month}`,
    ),
    es: `${day} de ${month}`,
    de: `${day}. ${month}`,
    fr: `${day === 1 ? "1er" : day} ${month}`,
  }[language];
  return withYear ? `${words}${language === "es" ? " de" : ""} ${date.getUTCFullYear()}` : words;
}

/** Without a year a date is under a year ahead, and so the next of its name. */
const ahead = (random: Random, today: number, withYear: boolean) =>
  today + (withYear ? random.between(20, 1400) : random.between(3, random.pick([90, 330]))) * DAY_MS;

export function spokenDay(random: Random, voice: Voice, today: number): Spoken {
  if (random.chance(0.35)) {
    const [days, words] = random.pick([
      [0, TODAY],
      [1, TOMORROW],
      [1, TOMORROW],
      [2, DAY_AFTER],
    ] as const);
    return { words: voice.say(words), value: isoDate(today + days * DAY_MS) };
  }
  const withYear = random.chance(0.35);
  const day = ahead(random, today, withYear);
  return { words: voice.say(ON, { date: dateWords(random, voice, day, withYear) }), value: isoDate(day) };
}

export function spokenRange(random: Random, voice: Voice, today: number): [Spoken, Spoken] {
  const withYear = random.chance(0.35);
  const from = ahead(random, today, withYear);
  const to = from + random.between(2, 18) * DAY_MS;
  const shares = (length: number) => isoDate(from).slice(0, length) === isoDate(to).slice(0, length);
  const day = new Date(from).getUTCDate();
  // People give a shared month or year once, at the end.
  const end = dateWords(random, voice, to, withYear);
  const bare = shares(7) && /^\d/.test(end);
  const start = bare
    ? `${day}${voice.language === "de" ? "." : ""}`
    : dateWords(random, voice, from, withYear && !shares(4));
  return [
    { words: start, value: isoDate(from) },
    { words: end, value: isoDate(to) },
  ];
}

export function spokenTime(random: Random, { language }: Voice): Spoken {
  const hour = random.between(7, 22);
  const minute = random.pick([0, 0, 0, 15, 30, 30, 45, 10, 50]);
  const value = clock(hour * 60 + minute);
  const minutes = minute ? value.slice(2) : "";
  const twelve = `${hour % 12 || 12}${minutes}`;
  const half = hour < 12 ? "am" : "pm";
  const part = hour < 12 ? "morning" : hour < 18 ? "afternoon" : "evening";
  const past =
    { 15: `quarter past ${hour % 12 || 12}`, 30: `half past ${hour % 12 || 12}` }[minute] ?? twelve;
  const english = [
    twelve + half,
    `${twelve} ${half.toUpperCase()}`,
    twelve.replace(":", ".") + half,
    `${past} in the ${part}`,
  ];
  const words = {
    en: `at ${value === "12:00" ? "noon" : random.pick(english)}`,
    es:
      hour === 12
        ? `a las ${value}`
        : `a ${hour === 13 ? "la" : "las"} ${twelve} de la ${hour < 12 ? "mañana" : hour < 21 ? "tarde" : "noche"}`,
    de: hour >= 18 ? `um ${twelve} Uhr abends` : `um ${hour}${minutes} Uhr`,
    fr: `à ${hour}h${minutes.slice(1)}`,
  }[language];
  return { words, value };
}
