import type { Prompt, ProviderTool } from "../../types/provider";
import type { Call } from "../../shared/call-syntax";
import { evidenceOf, type GuardContext } from "./evidence";
import { withPlainDigits } from "../text/numerals";
import { freeValues, type ArgumentValue } from "./argument-values";

const DATE = /^\d{4}-\d\d-(\d\d)/;
/** One or two digits that are no part of a code such as "b05" or "r-12". */
const DAY_NUMBER = /(?<!\d|\p{sc=Latin}[-_]?)\d\d?(?!\d)/gu;

/** A date in the call, whose day stands in digits nowhere in the conversation. Today is a fair guess for a lone date. */
export function unseenDay(call: Call, tool: ProviderTool, context: GuardContext): ArgumentValue | undefined {
  const dates = freeValues(call, tool).filter(({ value }) => DATE.test(String(value)));
  if (dates.length === 0) return undefined;
  const days = new Set(withPlainDigits(evidenceOf(context).seen.join(" ")).match(DAY_NUMBER)?.map(Number));
  return dates.find(({ value }) => {
    const [date = "", day] = DATE.exec(String(value)) ?? [];
    return !(dates.length === 1 && context.today.includes(date)) && !days.has(Number(day));
  });
}

/** Asks the model whether a text names a day in words, as "tomorrow" and "am Freitag" do. */
export const dayPrompt = (text: string): Prompt => ({
  system: "Does the message say on which day? Answer yes or no.",
  tools: [],
  messages: [{ role: "user", content: text }],
});
