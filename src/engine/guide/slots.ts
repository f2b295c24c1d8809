import { wordsOf } from "../../agent/words";
import { options, type Member, type Shape } from "../grammar/shape";
import { isAmong } from "./lexicon";

export type Kind =
  "text" | "number" | "date" | "time" | "email" | "code" | "choice" | "flag" | "list" | "group" | "other";

/** A place for a value in a call, by the kind of thing that people say for it. */
export interface Slot extends Member {
  readonly kind: Kind;
  readonly nullable: boolean;
  /** A choice's or a flag's values. */
  readonly choices: readonly unknown[];
  /** A group's members, or a list's item. */
  readonly parts: readonly Slot[];
  /** The words of its name and description that neither its tool nor its neighbours have. */
  readonly cues: { readonly name: readonly string[]; readonly description: readonly string[] };
}

/** A description says what matters at its start. */
export const DESCRIPTION_CHARS = 300;

/** Many schemas give a string's form only in words. */
const DESCRIBED = {
  date: /YYYY-MM-DD(?![ T]?HH)/i,
  time: /(?<!DD[ T]?)HH:MM(?!:SS)/i,
  email: /^(an? |the )?(\S+ )?e-?mail address\b(?!.* or )/i,
};

/** How programmers begin the name of a flag. */
const PREFIXES = /^(include|has|show|use|with|enable|apply|return)$/;

const KINDS: Partial<Record<Shape["kind"], Kind>> = {
  date: "date",
  time: "time",
  code: "code",
  number: "number",
  integer: "number",
  boolean: "flag",
  array: "list",
  object: "group",
};

export const isYes = (choice: unknown): boolean => /^true$/i.test(String(choice));
export const isNo = (choice: unknown): boolean => /^false$/i.test(String(choice));

function kindOf({ name, description = "", shape }: Member, choices: readonly unknown[]): Kind {
  if (choices.length > 0) return choices.some(isYes) && choices.some(isNo) ? "flag" : "choice";
  if (shape.kind !== "string") return KINDS[shape.kind] ?? "other";
  if (/^e?mails?$/.test(wordsOf(name).at(-1) ?? "")) return "email";
  return (["date", "time", "email"] as const).find((kind) => DESCRIBED[kind].test(description)) ?? "text";
}

function slotOf(given: Member, cues: Slot["cues"]): Slot {
  const solid = options(given.shape).filter((option) => option.kind !== "literal" || option.value !== null);
  const shape = solid.length === 1 ? solid[0]! : given.shape;
  const literals = solid.flatMap((option) => (option.kind === "literal" ? [option.value] : []));
  const choices = shape.kind === "boolean" ? [true, false] : literals.length === solid.length ? literals : [];
  const member = { ...given, shape };
  const kind = kindOf(member, choices);
  return {
    ...member,
    shape: kind === "date" || kind === "time" ? { kind } : shape,
    kind,
    choices,
    cues,
    nullable: solid.length < options(given.shape).length,
    parts: shape.kind === "array" ? [slotOf({ ...member, shape: shape.items }, cues)] : slotsOf(shape),
  };
}

export function slotsOf(shape: Shape, tool = { name: "", description: "" }): Slot[] {
  const members = shape.kind === "object" ? shape.members : [];
  const names = members.map(({ name }) => wordsOf(name));
  const described = members.map(({ description = "" }) => wordsOf(description.slice(0, DESCRIPTION_CHARS)));
  const [toolName, toolWords] = [wordsOf(tool.name), wordsOf(tool.description.slice(0, DESCRIPTION_CHARS))];
  const holders = new Map<string, number>();
  for (const word of members.flatMap((_, at) => [...new Set([...names[at]!, ...described[at]!])]))
    holders.set(word, (holders.get(word) ?? 0) + 1);

  return members.map((member, at) =>
    slotOf(member, {
      name: names[at]!.filter((word) => word.length > 2 && !PREFIXES.test(word) && !isAmong(word, toolName)),
      description: described[at]!.filter(
        (word) =>
          holders.get(word) === 1 &&
          !PREFIXES.test(word) &&
          !toolName.includes(word) &&
          !toolWords.includes(word),
      ),
    }),
  );
}

/** The slots that hold single values, however deep. */
export const leavesOf = (slots: readonly Slot[]): Slot[] =>
  slots.flatMap((slot) => (slot.kind === "list" || slot.kind === "group" ? leavesOf(slot.parts) : slot));
