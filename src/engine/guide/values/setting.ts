import { wordsOf } from "../../../agent/words";
import { impliedBy, isAmong } from "../lexicon";
import type { Mention, Place } from "../mentions";
import type { Slot } from "../slots";

/** What can stand between two things that are each asked for, and all that stands between two items of a list. */
const JOINED = /[,;.] |\b(and|then|also)\b/;
const LISTED = /^[^\s,]{0,9}(,? (and|or|&)|,)( (the|an?|in|for|to|of))? \p{Sc}?$/u;
const RANGE = /\bbetween \p{Sc}?$/iu;
const RULED_OUT = /\b(not|instead of|rather than) \p{Sc}?$/iu;
const LITTLE = /^(of|to|the|an?|is|at|and|for|in|with)$/;
const PAUSE = /[,;.] |\d| (?:and|but|with|or(?! (?:more|less|newer|later))) /;

/** The text that goes with a mention: up to the nearest pause or other figure on either side. */
function around({ text, start, end }: Place) {
  const before = text.slice(Math.max(start - 40, 0), start);
  return {
    before: before.split(PAUSE).at(-1)!,
    after: text.slice(end, end + 30).split(PAUSE)[0]!,
    isExcluded: RANGE.test(before) || RULED_OUT.test(before),
  };
}

const leadWords = (place: Place) =>
  wordsOf(around(place).before)
    .filter((word) => !LITTLE.test(word))
    .slice(-2);
const unitOf = ({ text, end }: Place) => /^[ -]?([\p{L}%]+?)s?\b/u.exec(text.slice(end, end + 20))?.[1];

function gap(a: Mention, b: Mention) {
  const [first, second] = [a.place, b.place].sort((x, y) => x.start - y.start) as [Place, Place];
  return { between: first.text.slice(first.end, second.start), beyond: second.text.slice(second.end) };
}

/** Whether the request names it only to rule it out. */
export const isRuledOut = ({ place }: Mention): boolean =>
  RULED_OUT.test(place.text.slice(Math.max(place.start - 20, 0), place.start));

export const areListed = (a: Mention, b: Mention): boolean =>
  a.kind === b.kind && LISTED.test(gap(a, b).between);

/**
 * How alike two mentions stand in a request, as "5 cm" and "10 cm" do, or "Oslo and Bergen". One that is like a value
 * already taken belongs to the same member of another call. 0 is not at all.
 */
export function kinship(taken: Mention, other: Mention): number {
  const { between, beyond } = gap(taken, other);
  const isExcluded = [taken, other].some(({ place }) => around(place).isExcluded);
  if (taken.kind !== other.kind || other.faint || other.piece || isExcluded || !JOINED.test(between))
    return 0;
  if (taken.kind !== "number" && taken.kind !== "name") return 1;
  // "Paris, France" is one place, unless the list goes on to an "and".
  const isList = taken.kind === "number" || /and|&/.test(between) || /^[^.]{0,40}? (and|&) /.test(beyond);
  const unit = taken.kind === "number" ? unitOf(taken.place) : undefined;
  const isSameUnit = unit !== undefined && unit === unitOf(other.place) && !LITTLE.test(unit);
  const shared = leadWords(taken.place).filter((word) => leadWords(other.place).includes(word));
  return 2 * Number(isList && areListed(taken, other)) + Number(isSameUnit) + shared.length;
}

/** How well the words beside a mention suit a slot: 1 if they name it, -1 if they set the opposite bound, else 0. */
export function affinity({ cues }: Slot, { place }: Mention): number {
  const { before, after } = around(place);
  const [lead, trail] = [before.split(" ").slice(-4).join(" "), after.split(" ").slice(0, 3).join(" ")];
  // A bound that follows a figure is its own only as in "5 or more".
  const own = `${lead}${place.text.slice(place.start, place.end)}${trail.replace(/ (under|over|below|above|before|after|at|up|less than|more than)\b.*/, "")}`;
  const words = [...wordsOf(own), ...impliedBy(own)];
  const isBound = (bound: string) => cues.name.some((word) => word.startsWith(bound));
  if ((words.includes("min") && isBound("max")) || (words.includes("max") && isBound("min"))) return -1;
  return Number(words.some((word) => isAmong(word, cues.name)));
}
