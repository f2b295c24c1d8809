import type { Prompt, ProviderTool } from "../../types/provider";
import type { Conversation } from "../conversation";
import type { Call } from "../../shared/call-syntax";
import { isRisky } from "../tools/risk";
import { evidenceOf, type GuardContext } from "./evidence";
import { isIdentifier } from "./identifiers";
import { numbersIn } from "../text/numerals";
import { ends } from "../../shared/ends";
import { freeValues, type ArgumentValue } from "./argument-values";

/** What turns one unit of time into another: days in a week, months in a year, hours in a day, and so on. */
const TIME_FACTORS = [7, 12, 24, 60, 3600];
const QUOTED_CHARS = { earlier: 200, latest: 400 };
const EARLIER_MESSAGES = 4;
/** The most numbers taken from one answer. Past this, the model is just counting upwards: 1, 2, 3. */
const MOST_NUMBERS_READ = 6;

const rounded = (value: number) => Number(Math.abs(value).toPrecision(12));
/** The same for 5, 5,000 and 0.05, as "5k" and "5%" need. */
const leadingDigits = (value: number) => rounded(value).toExponential().split("e")[0];

/** Whether `figure` is a known number, or is one step of arithmetic from a number that the person said. */
function follows(figure: number, said: readonly number[], known: ReadonlySet<number>): boolean {
  const isKnown = (value: number) => known.has(rounded(value));
  // "None", "a" and "another" name no number.
  if (figure === 0 || figure === 1 || [figure, figure - 1, figure + 1].some(isKnown)) return true;
  // A zero, as in "19:00" or "1,000", is the product of any figure.
  return said.filter(Boolean).some(
    (number) =>
      leadingDigits(number) === leadingDigits(figure) ||
      // An hour after noon.
      (number < 12 && number + 12 === figure) ||
      TIME_FACTORS.some((factor) => [number * factor, number / factor].map(rounded).includes(figure)) ||
      [figure - number, figure + number, figure / number, figure * number].some(isKnown),
  );
}

/** A number that a change would rest on, and that comes from neither the person, the site nor the tool's own text. */
export function unseenFigure(
  call: Call,
  tool: ProviderTool,
  context: GuardContext,
  inWords: readonly number[] = [],
): ArgumentValue | undefined {
  if (!isRisky(tool)) return undefined;
  const figures = freeValues(call, tool).filter(
    (each) => /^-?\d+(\.\d+)?$/.test(String(each.value)) && !isIdentifier(each),
  );
  if (figures.length === 0) return undefined;
  const { said, seen } = evidenceOf(context);
  const numbersSaid = [...said.flatMap(numbersIn), ...inWords];
  const known = new Set([...[...seen, context.today].flatMap(numbersIn), ...inWords].map(rounded));
  const stated = new Set(numbersIn(tool.description + JSON.stringify(tool.parameters)));
  return figures.find(({ value }) => {
    const figure = rounded(Number(value));
    return !stated.has(figure) && !follows(figure, numbersSaid, known);
  });
}

/** Asks the model for the numbers in a text. It is not shown the figure in doubt, so it cannot just agree with it. */
export const numbersPrompt = (text: string): Prompt => ({
  system: 'List the numbers that the message gives in words. Answer with digits only, or with "none".',
  tools: [],
  messages: [{ role: "user", content: text }],
});

/** The texts to search for numbers in words, in order: the latest message, and then the few before it, which it may be completing. */
export const recentWords = ({ past, current }: Conversation): string[] =>
  [
    ends(current.typed, QUOTED_CHARS.latest),
    past
      .slice(-EARLIER_MESSAGES)
      .map(({ typed }) => ends(typed, QUOTED_CHARS.earlier))
      .join(" | "),
  ].filter(Boolean);

export const readNumbers = (answer: string): number[] => numbersIn(answer).slice(0, MOST_NUMBERS_READ);
