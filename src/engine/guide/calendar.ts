import {
  de,
  en,
  es,
  fr,
  it,
  ja,
  nl,
  pt,
  ru,
  zh,
  type ParsedComponents,
  type ParsedResult,
} from "chrono-node";
import type { Mention } from "./mentions";

const CALENDARS = [en, de, es, fr, it, nl, pt, ru, ja, zh];
/** chrono takes "4 to 9" and "at 5" for times, which they are only now and then. */
const BARE_FIGURES = /^(at |from )?[\d.]+(\s*(-|to|through|until)\s*[\d.]+)?$/i;

/** Otherwise "Thursday" and "20 October" are the next ones. */
const PAST_OR_DATED = /\b(did|was|were|had|last|ago|since|spent|paid|\d{4})\b/i;

const padded = (...numbers: (number | null)[]) => numbers.map((number) => String(number).padStart(2, "0"));

function momentsOf(
  { start, end, text: said, index }: ParsedResult,
  text: string,
  statedYear?: number,
): Mention[] {
  const place = { text, start: index, end: index + said.length };
  // "3 May 2031, back on 10 May" gives the year once.
  const year =
    start.isCertain("month") && ![start, end].some((moment) => moment?.isCertain("year"))
      ? statedYear
      : undefined;
  const at = (moment: ParsedComponents): Mention[] => {
    const date = padded(year ?? moment.get("year"), moment.get("month"), moment.get("day")).join("-");
    const time = padded(moment.get("hour"), moment.get("minute")).join(":");
    const isRelative = [...moment.tags()].some((tag) => /^(casual|result)/.test(tag));
    const hasDay = moment.isCertain("day");
    return [
      ...(hasDay || moment.isCertain("weekday")
        ? [{ kind: "date" as const, readings: [date], place, faint: isRelative || !hasDay }]
        : []),
      ...(moment.isCertain("hour")
        ? [
            {
              kind: "time" as const,
              readings: [time],
              place,
              faint: (hasDay && isRelative) || BARE_FIGURES.test(said),
            },
          ]
        : []),
    ];
  };
  const moments = [...at(start), ...(end ? at(end) : [])];
  const seconds = end && (end.date().getTime() - start.date().getTime()) / 1000;
  return [
    ...new Map(moments.map((moment) => [moment.readings[0], moment])).values(),
    ...(seconds && !BARE_FIGURES.test(said)
      ? [{ kind: "number" as const, readings: [], place, seconds, faint: true }]
      : []),
  ];
}

/** The dates and times of whichever language's calendar reads the most of `text`, and how long each range lasts. */
export function momentsIn(text: string, foreign: boolean): Mention[] {
  const length = (entries: ParsedResult[]) => entries.map((entry) => entry.text).join("").length;
  const entries = (foreign ? CALENDARS : [en])
    .map((calendar) => calendar.parse(text, undefined, { forwardDate: !PAST_OR_DATED.test(text) }))
    .reduce((best, each) => (length(each) > length(best) ? each : best));
  const statedYear = entries
    .find((entry) => /\d{4}/.test(entry.text) && entry.start.isCertain("month"))
    ?.start.get("year");
  return entries.flatMap((entry) => momentsOf(entry, text, statedYear ?? undefined));
}
