import { isAmong } from "../lexicon";
import type { Slot } from "../slots";
import type { Brief } from "./brief";
import { cuesFor, peersOfOthers, spareWords, spelledChoices, type Rest } from "./claims";
import { mentionsFor } from "./readings";
import { affinity } from "./setting";

/** How strongly what is left of a request calls for a slot to be filled. */
export const DEMAND = { none: 0, possible: 1, likely: 2, plain: 3 } as const;
export type Demand = (typeof DEMAND)[keyof typeof DEMAND];

export const strongest = (demands: readonly Demand[]): Demand => Math.max(DEMAND.none, ...demands) as Demand;

/** The first level whose sign is there. */
const signs = (plain: boolean, likely: boolean, possible: boolean): Demand =>
  plain ? DEMAND.plain : likely ? DEMAND.likely : possible ? DEMAND.possible : DEMAND.none;

export function demandFor(slot: Slot, rest: Rest, brief: Brief): Demand {
  const { kind, shape, parts } = slot;
  if (kind === "list" || kind === "group")
    return strongest(parts.map((part) => demandFor(part, rest, brief)));
  if (brief.option.references.get(slot)?.matched) return DEMAND.possible;

  const others = peersOfOthers(slot, rest);
  const free = rest.mentions.filter((mention) => !others.includes(mention));
  const fitting = mentionsFor(slot, free);
  const firm = fitting.filter(({ faint }) => !faint);
  const names = free.flatMap((mention) => (mention.kind === "name" ? String(mention.readings[0]) : []));
  const cues = cuesFor(slot, rest);
  const isNamed = cues.some(({ text }) => isAmong(text, slot.cues.name));
  const hasSpare = spareWords(rest, brief.option.profile).length > 0;
  const mayGuess = hasSpare && brief.trusted;

  switch (kind) {
    case "choice":
      return signs(spelledChoices(slot, rest).length > 0, false, mayGuess || (hasSpare && cues.length > 0));
    case "flag":
      return signs(isNamed, cues.length > 0, mayGuess);
    case "date":
    case "time":
    case "email":
      return signs(firm.length > 0, false, fitting.length > 0);
    case "number":
      return signs(
        firm.some((mention) => affinity(slot, mention) > 0),
        firm.length > 0,
        fitting.length > 0 || mayGuess,
      );
    case "code": {
      const isCode = (name: string) =>
        /^[A-Z]+$/.test(name) && shape.kind === "code" && name.length === shape.length;
      return signs(names.some(isCode), names.length > 0, false);
    }
    default:
      return signs(false, names.length > 0 || isNamed, hasSpare);
  }
}
