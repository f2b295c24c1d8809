import { isDelegate } from "../../../agent/offer";
import { fold, wordsOf } from "../../../agent/words";
import type { Member } from "../grammar/shape";
import { isAmong, monthsIn, numbersIn } from "./lexicon";
import { literalsOf, type Profile } from "./profile";

export interface Grounded {
  readonly values: Record<string, unknown>;
  /** A required member whose value the model made up, so the person has to be asked for it. */
  readonly missing?: Member;
}

/** A code such as "NY" or "GBP" stands for words that it does not spell. */
const CODE = /^[A-Z]{2,3}$/;

/** Whether the conversation gives any ground for a value. */
function isGiven(value: unknown, member: Member, profile: Profile, heardText: string): boolean {
  const heard = wordsOf(heardText);
  const named = wordsOf(member.name).some((word) => word.length > 3 && isAmong(word, heard));
  if (Array.isArray(value)) return value.some((item) => isGiven(item, member, profile, heardText));
  if (typeof value === "boolean") return named;
  if (typeof value === "number")
    return numbersIn(heardText).some((number) => number === value || number / 100 === value);

  const parts = wordsOf(typeof value === "string" ? value : JSON.stringify(Object.values(value ?? {})));
  const known = [...heard, ...monthsIn(heardText).map(String)];
  const found = parts.filter((word) => isAmong(word, known));
  const wasSaid = found.length > 0 && found.length >= parts.length / 2;
  if (literalsOf(member.shape).length === 0) {
    // An echo of the tool's own name is no value: "rename the list" does not ask for the name "list".
    const isWholeRequest =
      !profile.looks && !isDelegate(profile.tool.name) && parts.length > 2 && parts.join() === heard.join();
    const isOwn = (word: string) =>
      isAmong(word, profile.words.name) || (parts.length > found.length && /^\D{1,3}$/.test(word));
    return wasSaid && !isWholeRequest && !found.every(isOwn);
  }
  const initial =
    typeof value === "string" &&
    value.length < 3 &&
    heard.some((word) => word.length > 3 && word.startsWith(fold(value)));
  return wasSaid || named || initial;
}

/** Leaves out the optional values that nobody gave, and finds a required one that has to be asked for. */
export function ground(values: Record<string, unknown>, profile: Profile, heard: string): Grounded {
  const written = profile.members.filter(({ name }) => Object.hasOwn(values, name));
  const madeUp = written.filter((member) => !isGiven(values[member.name], member, profile, heard));
  // A change needs at least one value to change to, and a choice can be meant without being said.
  const onlyChoice =
    !profile.readOnly &&
    madeUp.length === written.length &&
    written.find(({ shape }) => literalsOf(shape).length > 0);
  const dropped = madeUp
    .filter((member) => !member.required && member !== onlyChoice)
    .map(({ name }) => name);

  const guessed = madeUp.filter(
    ({ required, shape }) => required && shape.kind !== "boolean" && literalsOf(shape).length === 0,
  );
  const isText = ({ name }: Member) => typeof values[name] === "string" && !CODE.test(values[name]);
  return {
    values: Object.fromEntries(Object.entries(values).filter(([name]) => !dropped.includes(name))),
    missing: guessed.length > 1 || guessed.length === written.length ? guessed[0] : guessed.find(isText),
  };
}
