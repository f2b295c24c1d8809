import { fold, wordsOf } from "../../../agent/words";
import type { Cost } from "../reply";
import { isAmong, monthsIn, numbersIn } from "./lexicon";
import { literalsOf, type Profile } from "./profile";
import type { Situation } from "./situation";

/** In logits. Each can be overcome by a model that is sure, as when it turns "3 PM" into "15:00". */
const COSTS = {
  unsaidChoice: 2,
  outOfOrder: 1.5,
  unheardWord: 6,
  halfWord: 3,
  unsaidNumber: 2.5,
  leftOver: 2.5,
  denial: 1.5,
};

const CLOSED_STRING = /"(?:[^"\\]|\\.)*"/g;

/** Arguments so far, as the string that they are in the middle of, if any, and everything outside strings. */
function parts(text: string) {
  const [outside = "", open] = text.replace(CLOSED_STRING, "_").split(/"(.*)/s);
  return { outside, open: open?.trimStart() };
}

/** Leans the model toward what was really said, and away from what it would make up or skip. */
export function copyingCost({ request, heard }: Situation, { members }: Profile, strength: number): Cost {
  const said = ` ${fold(request)} `;
  const [saidWords, heardWords] = [wordsOf(request), wordsOf(heard)];
  const padded = [...numbersIn(request), ...monthsIn(request)].map((number) =>
    String(number).padStart(2, "0"),
  );
  const choices = members.flatMap(({ name, shape }) => [name, ...literalsOf(shape).map(String)]);
  const startsAWord = (text: string) =>
    said
      .split(text)
      .slice(0, -1)
      .some((before) => !/[a-z\d]$/.test(before));

  const isSaid = (choice: string) => wordsOf(choice).some((word) => isAmong(word, saidWords));
  const isAbbreviated = (code: string) =>
    code.length === 2 && saidWords.some((word) => word.length > 4 && word.startsWith(fold(code)));
  // An optional flag that is written at all was probably asked for.
  const flagsAreOptional = !members.some(({ shape, required }) => required && shape.kind === "boolean");

  function ofString(text: string): number {
    const open = choices.filter((choice) => choice.startsWith(text));
    if (open.some((choice) => isSaid(choice) || isAbbreviated(choice))) return 0;
    if (open.length > 0) return COSTS.unsaidChoice;
    if (startsAWord(fold(text))) return 0;
    const last = wordsOf(text).at(-1) ?? "";
    // A date is written from numbers that were said, in another order and padded.
    if (/^\d+$/.test(last)) return padded.some((number) => number.startsWith(last)) ? 0 : COSTS.unsaidNumber;
    const isHeard = heardWords.some((word) => word === last || (last.length > 1 && word.startsWith(last)));
    return isHeard ? COSTS.outOfOrder : COSTS.unheardWord;
  }

  function unusedNumbers(text: string): number[] {
    const used = numbersIn(text);
    return numbersIn(request).filter(
      (number) => !used.includes(number) || !used.splice(used.indexOf(number), 1),
    );
  }

  function cost(before: string, after: string): number {
    const [was, now] = [parts(before), parts(after)];
    if (now.open) return ofString(now.open);
    const added = now.outside.slice(was.outside.length);
    const cutShort =
      was.open &&
      !choices.includes(was.open) &&
      said.includes(fold(was.open)) &&
      !wordsOf(was.open).every((word) => heardWords.includes(word));
    if (cutShort) return COSTS.halfWord;
    if (flagsAreOptional && added.includes("false")) return COSTS.denial;
    if (/[)}]/.test(added) && unusedNumbers(after).length > 0) return COSTS.leftOver;
    const number = /\d/.test(added) && /[\d.]+$/.exec(after);
    if (!number) return 0;
    const unused = unusedNumbers(after.slice(0, number.index));
    return unused.flatMap((each) => [each, each / 100]).some((each) => String(each).startsWith(number[0]))
      ? 0
      : COSTS.unsaidNumber;
  }

  return (before, after) => strength * cost(before, after);
}
