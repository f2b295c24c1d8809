import type { Prompt, ProviderTool } from "../../types/provider";
import type { Call } from "../../shared/call-syntax";
import { evidenceOf, type GuardContext } from "./evidence";
import { withPlainDigits } from "../text/numerals";
import { freeValues, type ArgumentValue } from "./argument-values";

const DATE = /^(\d{4})-\d\d-(\d\d)/;
/** One or two digits that are no part of a code such as "b05" or "r-12". */
const DAY_NUMBER = /(?<!\d|\p{sc=Latin}[-_]?)\d\d?(?!\d)/gu;

const daysIn = (texts: readonly string[]) =>
  new Set(withPlainDigits(texts.join(" ")).match(DAY_NUMBER)?.map(Number));

/** A date in the call, whose day stands in digits nowhere in the conversation. Today is a fair guess for a lone date. */
export function unseenDay(call: Call, tool: ProviderTool, context: GuardContext): ArgumentValue | undefined {
  const dates = freeValues(call, tool).filter(({ value }) => DATE.test(String(value)));
  if (dates.length === 0) return undefined;
  const days = daysIn(evidenceOf(context).seen);
  return dates.find(({ value }) => {
    const [date = "", , day] = DATE.exec(String(value)) ?? [];
    return !(dates.length === 1 && context.today.includes(date)) && !days.has(Number(day));
  });
}

/** A date whose day the person wrote in digits, but in a year that nobody gave and that is not next to today's. */
export function unseenYear(call: Call, tool: ProviderTool, context: GuardContext): ArgumentValue | undefined {
  const thisYear = Number(/\d{4}/.exec(context.today));
  return freeValues(call, tool).find(({ value }) => {
    const [, year, day] = DATE.exec(String(value)) ?? [];
    if (!year || Math.abs(Number(year) - thisYear) <= 1) return false;
    const { said, seen } = evidenceOf(context);
    const text = withPlainDigits(seen.join(" "));
    const isGiven = text.includes(year) || text.match(DAY_NUMBER)?.includes(year.slice(2));
    // Someone who spells the day out may spell the year out too.
    return !isGiven && daysIn(said).has(Number(day));
  });
}

/** Asks the model whether a text names a day in words, as "tomorrow" and "am Freitag" do. */
export const dayPrompt = (text: string): Prompt => ({
  system: "Does the message say on which day? Answer yes or no.",
  tools: [],
  messages: [{ role: "user", content: text }],
});
