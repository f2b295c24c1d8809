import { wordsOf } from "../../../agent/words";
import { options, type Member, type Shape } from "../grammar/shape";
import { numbersIn, type Word } from "./lexicon";
import { literalsOf, type Profile } from "./profile";
import { candidatesFor, isReference } from "./references";
import type { Situation } from "./situation";

export interface Narrowed {
  /** The tool's arguments, each limited to the values that the conversation allows. */
  readonly shape: Shape;
  /** A required reference that nothing has supplied yet. */
  readonly lacks?: Member;
  /** Whether the person's own words picked out what the references point at. Absent where there are none. */
  readonly matched?: boolean;
}

const limitedTo = (member: Member, values: readonly unknown[]): Member =>
  values.length > 0
    ? { ...member, shape: { kind: "union", options: values.map((value) => ({ kind: "literal", value })) } }
    : member;

/** A small model makes ids up, and takes the first choice of a list whatever was said. This leaves it less room to. */
export function narrow(profile: Profile, situation: Situation, words: readonly Word[]): Narrowed {
  // An optional number that the request does not hold would be made up, so the model is not asked for one.
  const isOpen = ({ required, shape }: Member) =>
    required || !["integer", "number"].includes(shape.kind) || numbersIn(situation.request).length > 0;
  const found = profile.members.filter(isOpen).map((member) => {
    if (!isReference(member)) return { member: limitedTo(member, choicesMeant(member, profile, situation)) };
    const { values, matched } = candidatesFor(member, situation, words);
    const takesText = options(member.shape).some(({ kind }) => kind === "string");
    const usable = takesText ? values : values.map(Number).filter(Number.isFinite);
    return {
      member: limitedTo(member, usable),
      ...(member.required && (usable.length > 0 ? { matched } : { lacking: true })),
    };
  });
  return {
    shape:
      profile.shape.kind === "object"
        ? { kind: "object", members: found.map(({ member }) => member) }
        : profile.shape,
    lacks: found.find((each) => "lacking" in each)?.member,
    matched: found.find((each) => "matched" in each)?.matched,
  };
}

/** The choices that the request spells out, or else the one that another tool was just given for the same thing. */
function choicesMeant(member: Member, { tool, members }: Profile, { request, recent }: Situation): unknown[] {
  if (!options(member.shape).every(({ kind }) => kind === "literal")) return [];
  // Where two members share their choices, a mention could be for either.
  const shared = members.flatMap((other) => (other === member ? [] : literalsOf(other.shape)));
  const choices = literalsOf(member.shape).filter((choice) => !shared.includes(choice));
  const said = ` ${wordsOf(request).join(" ")} `;
  const spelled = choices.filter(
    (choice) => String(choice).length > 2 && said.includes(` ${wordsOf(String(choice)).join(" ")} `),
  );
  if (spelled.length > 0 || members.some((other) => other.required !== (other === member))) return spelled;
  const carried = recent.find(
    ({ name, arguments: given }) => name !== tool.name && choices.includes(given[member.name]),
  );
  return carried ? [carried.arguments[member.name]] : [];
}
