import type { Prompt, ProviderTool } from "../../types/provider";
import type { JsonSchema } from "../../types/widget";
import { ends } from "../../shared/ends";
import { isRecord } from "../../shared/errors";
import { choicesIn, itemsIn, propertyIn, variantsOf, type Choice } from "../../shared/schema-variants";
import { keywordsOf, sameStem, wordsOf } from "../text/words";
import { lastFew, questionOn, toolLine, type Remark } from "./asked-for";

/** An argument whose value was picked from those that its schema lists. */
export interface ChosenValue {
  readonly name: string;
  readonly chosen: Choice;
  /** The choices that the argument does not hold. */
  readonly others: readonly Choice[];
}

export const CHOICE_QUESTION = "Does the message mean this choice? Answer yes or no.";
const OTHERS_CHARS = 120;
/** Each may cost a question. */
const MOST_CHOSEN = 8;
/** A code such as "de", "M" or "2", which a message is as likely to hold for another reason. */
const SHORT_CODE = /^[a-z\d]{0,2}$/;

/** The chosen values in a call's arguments, at any depth. A default is the site's choice, and not the model's. */
export function chosenIn(values: unknown, root: JsonSchema): ChosenValue[] {
  function within(given: unknown, schema: unknown, name: string, siblings = [given]): ChosenValue[] {
    const variants = variantsOf(schema, root);
    if (variants.some((each) => JSON.stringify(each.default) === JSON.stringify(given))) return [];
    if (Array.isArray(given))
      return given.slice(0, MOST_CHOSEN).flatMap((item) => within(item, itemsIn(variants), name, given));
    if (isRecord(given))
      return Object.entries(given).flatMap(([key, each]) => within(each, propertyIn(variants, key), key));
    const choices = choicesIn(variants).filter(({ value }) => value !== null);
    const chosen = choices.find(({ value }) => value === given);
    const others = choices.filter(({ value }) => !siblings.includes(value));
    return chosen && others.length > 0 ? [{ name, chosen, others }] : [];
  }
  return within(values, root, "").slice(0, MOST_CHOSEN);
}

const textOf = ({ value, title }: Choice): string => title ?? String(value);

export const typedWords = (remarks: readonly Remark[]): string[] =>
  lastFew(remarks).flatMap(({ typed }) => keywordsOf(typed));

/** How each choice fits `words`. A word that one choice has exactly, such as "Austria", is no form of another's, such as "Australia". */
function fitsOf({ chosen, others }: ChosenValue, words: readonly string[]) {
  const choices = [chosen, ...others].map((choice) => ({ choice, own: wordsOf(textOf(choice)) }));
  const exact = new Set(choices.flatMap(({ own }) => own));
  return choices.map(({ choice, own }) => {
    const found = own.map((word) =>
      words.filter((said) => (exact.has(said) ? said === word : sameStem(said, word))),
    );
    return {
      choice,
      text: own.join(""),
      hits: found.flat(),
      isWhole: found.every(({ length }) => length > 0),
    };
  });
}

/** Whether `words` fit the chosen value, and no other choice fits the same ones as well. */
export function isNamed(value: ChosenValue, words: readonly string[]): boolean {
  const [own, ...others] = fitsOf(value, words);
  if (!own?.hits.length) return false;
  return !others.some(
    ({ hits, isWhole }) => own.hits.every((hit) => hits.includes(hit)) && (isWhole || !own.isWhole),
  );
}

/** The choices that were passed over, although `words` spell them out whole. Words cannot tell "C#" from "C++". */
export function passedOver(value: ChosenValue, words: readonly string[]): Choice[] {
  const [own, ...others] = fitsOf(value, words);
  return others
    .filter(({ text, isWhole }) => isWhole && text !== own?.text && !SHORT_CODE.test(text))
    .map(({ choice }) => choice);
}

/** Asks the model whether the person meant a choice in other words, or in another language. */
export function choicePrompt(
  tool: ProviderTool,
  { name, chosen, others }: ChosenValue,
  remarks: readonly Remark[],
): Prompt {
  const choice = `${name}: ${textOf(chosen)} (and not ${ends(others.map(textOf).join(", "), OTHERS_CHARS)})`;
  return questionOn(remarks, `${CHOICE_QUESTION}\n${toolLine(tool)}\n${choice}`);
}
