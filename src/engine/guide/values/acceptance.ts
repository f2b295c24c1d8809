import type { Slot } from "../slots";
import type { Brief } from "./brief";
import type { Grounded } from "./grounding";

/** A score under this leaves it in doubt whether the tool is the right one. */
const DOUBTFUL = 1;

/** Whether an optional value has ground enough to be passed. The first value of a change may be a guess. */
export function isWanted(
  grounds: readonly Grounded[],
  { trusted, option, situation }: Brief,
  isFirst: boolean,
): boolean {
  return grounds.some(({ slot, ground }) => {
    if (ground === "heard")
      return (
        option.references.has(slot) || (trusted && slot.kind !== "number" && situation.previous !== undefined)
      );
    return ground === "guessed" ? isFirst && !option.profile.looks : ground !== "none";
  });
}

/** The required member to ask the person for, if the call rests too much on what the model made up. */
export function missingFrom(grounds: readonly Grounded[], { option }: Brief): Slot | undefined {
  const needed = grounds.filter(
    ({ slot }) => slot.required && slot.kind !== "flag" && slot.kind !== "choice",
  );
  // Nothing but the last call over again is not what a new request is for.
  if (grounds.every(({ ground }) => ground === "kept")) return needed[0]?.slot;
  if (grounds.every(({ ground, slot }) => ground === "none" && slot.kind === "choice"))
    return grounds[0]?.slot;
  // A doubtful tool whose choices the request does not bear out is the wrong tool, and a risky one is worth a question.
  const unborne = grounds.find(
    ({ slot }) =>
      slot.required &&
      slot.kind === "choice" &&
      grounds.every((each) => each.slot !== slot || ["none", "guessed"].includes(each.ground)),
  );
  if (unborne && (option.score < DOUBTFUL || (option.profile.destructive && unborne.ground === "none")))
    return unborne.slot;
  const madeUp = needed.find(({ slot }) =>
    grounds.every((each) => each.slot !== slot || each.ground === "none"),
  );
  const unsaid = needed.filter(
    ({ ground, slot }) => (ground === "meant" || ground === "guessed") && slot.kind !== "code",
  );
  return (madeUp ?? (unsaid.length > 1 || unsaid.length === grounds.length ? unsaid[0] : undefined))?.slot;
}
