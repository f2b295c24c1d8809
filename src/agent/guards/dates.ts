import type { Prompt, ProviderTool } from "../../types/provider";
import type { Call } from "../../shared/call-syntax";
import { evidenceOf, type GuardContext } from "./evidence";
import { withPlainDigits } from "../text/numerals";
import { freeValues, type ArgumentValue } from "./argument-values";

const DATE = /^(\d{4})-\d\d-(\d\d)/;
/** One or two digits that are no part of a code such as "b05" or "r-12". */
const DAY_NUMBER = /(?<!\d|\p{sc=Latin}[-_]?)\d\d?(?!\d)/gu;
const SHORT_YEAR = /(?<!\d)\d\d(?!\d)/g;

const datesIn = (call: Call, tool: ProviderTool) =>
  freeValues(call, tool).flatMap((argument) => {
    const [date, year = "", day] = DATE.exec(String(argument.value)) ?? [];
    return date ? { ...argument, date, year, day: Number(day) } : [];
  });

const withinAYear = (year: string, other: string) => Math.abs(Number(year) - Number(other)) <= 1;

const daysIn = (texts: readonly string[]) =>
  new Set(withPlainDigits(texts.join(" ")).match(DAY_NUMBER)?.map(Number));

/** A date in the call, whose day stands in digits nowhere in the conversation. Today is a fair guess for a lone date. */
export function unseenDay(call: Call, tool: ProviderTool, context: GuardContext): ArgumentValue | undefined {
  const dates = datesIn(call, tool);
  if (dates.length === 0) return undefined;
  const days = daysIn(evidenceOf(context).seen);
  return dates.find(
    ({ date, day }) => !(dates.length === 1 && context.today.includes(date)) && !days.has(day),
  );
}

/** A date whose day the person wrote in digits, but in a year that is neither given nor next to a known one. */
export function unseenYear(call: Call, tool: ProviderTool, context: GuardContext): ArgumentValue | undefined {
  const dates = datesIn(call, tool);
  const [thisYear = ""] = /\d{4}/.exec(context.today) ?? [];
  const distant = dates.filter(({ year }) => !withinAYear(year, thisYear));
  if (distant.length === 0) return undefined;
  const { said, seen } = evidenceOf(context);
  const text = withPlainDigits(seen.join(" "));
  const isGiven = (year: string) => text.includes(year) || text.match(SHORT_YEAR)?.includes(year.slice(2));
  // A range may cross New Year, with the year given for one end alone.
  const given = dates.map(({ year }) => year).filter(isGiven);
  // Someone who spells the day out may spell the year out too.
  const days = daysIn(said);
  return distant.find(({ year, day }) => !given.some((each) => withinAYear(year, each)) && days.has(day));
}

/** Asks the model whether a text names a day in words, as "tomorrow" and "am Freitag" do. */
export const dayPrompt = (text: string): Prompt => ({
  system: "Does the message say on which day? Answer yes or no.",
  tools: [],
  messages: [{ role: "user", content: text }],
});
