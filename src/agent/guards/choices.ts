import type { Prompt, ProviderTool } from "../../types/provider";
import type { JsonSchema } from "../../types/widget";
import { ends } from "../../shared/ends";
import { errorWithCode } from "../../shared/error-text";
import { isRecord } from "../../shared/errors";
import { choicesIn, itemsIn, propertyIn, variantsOf, type Choice } from "../../shared/schema-variants";
import { keywordsOf, sameStem, wordsOf } from "../text/words";
import { lastFew, questionOn, toolLine, type Remark } from "./asked-for";

/** An argument whose value was picked from those that its schema lists. */
export interface Selection {
  readonly name: string;
  readonly chosen: Choice;
  readonly others: readonly Choice[];
}

export const CHOICE_QUESTION = "Does the message mean this choice? Answer yes or no.";
const OTHERS_CHARS = 120;

/** The selections in a call's arguments, at any depth. A default, or the only choice, is the site's and not the model's. */
export function selectionsIn(values: unknown, root: JsonSchema): Selection[] {
  function within(given: unknown, schema: unknown, name: string): Selection[] {
    const variants = variantsOf(schema, root);
    if (Array.isArray(given)) return given.flatMap((item) => within(item, itemsIn(variants), name));
    if (isRecord(given))
      return Object.entries(given).flatMap(([key, each]) => within(each, propertyIn(variants, key), key));
    const choices = choicesIn(variants).filter(({ value }) => value !== null);
    const chosen = choices.find(({ value }) => value === given);
    if (!chosen || choices.length < 2 || variants.some((each) => each.default === given)) return [];
    return [{ name, chosen, others: choices.filter((choice) => choice !== chosen) }];
  }
  return within(values, root, "");
}

const textOf = ({ value, title }: Choice): string => title ?? String(value);

const hasWord = (words: readonly string[], word: string) => words.some((each) => sameStem(word, each));

export const typedWords = (remarks: readonly Remark[]): string[] =>
  lastFew(remarks).flatMap(({ typed }) => keywordsOf(typed));

/** Whether `words` hold a word of the choice that not all of the others have too. */
export const isNamed = ({ chosen, others }: Selection, words: readonly string[]): boolean =>
  wordsOf(textOf(chosen)).some(
    (word) => hasWord(words, word) && !others.every((other) => wordsOf(textOf(other)).includes(word)),
  );

/** The choices that were passed over, although `words` spell them out whole. */
export const passedOver = ({ others }: Selection, words: readonly string[]): Choice[] =>
  others.filter((other) => {
    const own = wordsOf(textOf(other));
    return own.length > 0 && own.every((word) => hasWord(words, word));
  });

/** The error for a choice made over those that the person named. */
export const namedInstead = ({ name }: Selection, named: readonly Choice[]): string =>
  errorWithCode(
    "unseen",
    `Nobody gave this ${JSON.stringify(name)}. The person said ${named.map(({ value }) => JSON.stringify(value)).join(", ")}.`,
  );

/** Asks the model whether the person meant a choice in other words, or in another language. */
export function choicePrompt(
  tool: ProviderTool,
  { name, chosen, others }: Selection,
  remarks: readonly Remark[],
): Prompt {
  const choice = `${name}: ${textOf(chosen)} (and not ${ends(others.map(textOf).join(", "), OTHERS_CHARS)})`;
  return questionOn(remarks, `${CHOICE_QUESTION}\n${toolLine(tool)}\n${choice}`);
}
