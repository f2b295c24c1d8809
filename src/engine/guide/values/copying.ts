import { fold, wordsOf } from "../../../agent/words";
import type { Cost } from "../../reply";
import { isTelling, piecesOf, textsOf } from "../lexicon";
import { timestampsOf, type Mention } from "../mentions";
import { DESTROYING } from "../profile";
import { leavesOf, type Slot } from "../slots";
import type { Brief } from "./brief";
import { claimedWords, peersFor, peersOfOthers, type Rest } from "./claims";
import { mentionsFor, readingsFor } from "./readings";
import { affinity } from "./setting";

/** In logits. Each can be overcome by a model that is sure, as when it turns "California" into "CA". */
const COSTS = { outOfOrder: 1.5, misplaced: 2.5, unfinished: 4, reused: 4, taken: 5, unsaid: 5, unheard: 6 };

/** A description that asks for a value in two parts, as in "in the format 'Surname, Name'". */
const TWO_PARTS = /format[^.'"]{0,20}['"][\w ]+, \w/i;
/** What follows such a word is usually another member's value, as in "jobs in Leeds". */
const LEADS_ON = /. (in|at|near|from|by|with|under)$/;
const STRING = /^"((?:[^"\\]|\\.)*)("?)/;
const LOOP_CHARS = 12;

/** Whether a text is longer than all that was said, or repeats what was said only once. */
function isRunningOn(text: string, said: string): boolean {
  const end = text.slice(-LOOP_CHARS);
  const loops = text.slice(0, -LOOP_CHARS).includes(end) && said.split(end).length < 3;
  return loops || /\s\s$/.test(text) || text.length > said.length + 40;
}

/** The words that belong to other values. In a run of calls a slot may keep its own, unless another like it is listed. */
function takenWords(slot: Slot, rest: Rest, { words, option }: Brief): string[] {
  const own =
    peersFor(slot, rest).length === 0 ? wordsOf(JSON.stringify(rest.taken.get(slot)?.value ?? "")) : [];
  const used = textsOf(words.filter((word) => isTelling(word) && !rest.words.includes(word)));
  return [...used, ...claimedWords(rest, option.profile)].filter((word) => !own.includes(word));
}

function textCost(slot: Slot, rest: Rest, brief: Brief): Cost {
  const { situation, words, option } = brief;
  const timestamps = timestampsOf(brief.mentions);
  const said = ` ${fold(`${situation.request} ${timestamps}`)} `;
  const heard = [...new Set(piecesOf(`${situation.heard} ${timestamps}`))];
  const taken = takenWords(slot, rest, brief);
  const little = textsOf(words.filter(({ weight }) => weight < 0.3));
  const names = rest.mentions.flatMap(({ kind, readings }) =>
    kind === "name" ? fold(String(readings[0])) : [],
  );
  const hasRival = leavesOf(option.profile.slots).some(
    (other) => other !== slot && other.kind === "text" && !rest.taken.has(other),
  );
  const inTwoParts = TWO_PARTS.test(slot.description ?? "");
  const startsAWord = (text: string) =>
    said
      .split(text)
      .slice(0, -1)
      .some((before) => !(/^\d/.test(text) ? /[a-z\d]$/ : /[a-z]$/).test(before));

  function ofEnding(written: string, text: string, last: string): number {
    if (inTwoParts) return 2 * COSTS.unheard;
    const isHalfAWord = said.includes(text) && !heard.includes(last);
    return isHalfAWord || !last || little.includes(written.split(" ").at(-1)!) ? COSTS.unfinished : 0;
  }

  function ofGoingOn(text: string, last: string): number {
    if (/^https?:\S+\s/.test(text)) return COSTS.unheard;
    if (taken.includes(last) && text.endsWith(last)) return COSTS.taken;
    if (hasRival && LEADS_ON.test(text) && !names.some((name) => name.includes(text))) return COSTS.misplaced;
    if (!text || startsAWord(text)) return 0;
    const mark = /[^\p{L}\p{N}\s](?=\s*$)/u.exec(text)?.[0];
    const isHeard = heard.some((word) => word === last || (last.length > 1 && word.startsWith(last)));
    return isHeard && (!mark || said.includes(mark)) ? COSTS.outOfOrder : COSTS.unheard;
  }

  return (_, after) => {
    const [, written = "", closed] = STRING.exec(after) ?? [];
    const text = fold(written.trimStart());
    const last = wordsOf(text).at(-1) ?? "";
    if (!closed && isRunningOn(text, said)) return Infinity;
    if (inTwoParts && text.includes(",")) return 0;
    return closed ? ofEnding(written, text, last) : ofGoingOn(text, last);
  };
}

/** What each number that the request holds would cost in `slot`. */
function pricesOfNumbers(slot: Slot, rest: Rest, { mentions, option, english }: Brief) {
  const [peers, others, earlier] = [peersFor(slot, rest), peersOfOthers(slot, rest), rest.taken.get(slot)];
  const suits = (each: Slot, mention: Mention) => affinity(each, mention) > 0;
  const rivals = leavesOf(option.profile.slots).filter((each) => each.kind === "number" && each !== slot);
  const hasItsOwn = mentionsFor(slot, rest.mentions).some((mention) => suits(slot, mention));

  function costOf(mention: Mention): number {
    if (!rest.mentions.includes(mention)) return COSTS.reused;
    const ofTurn = (earlier ? !peers.includes(mention) : others.includes(mention)) ? COSTS.outOfOrder : 0;
    if (suits(slot, mention)) return ofTurn;
    return (
      ofTurn +
      (rivals.some((rival) => suits(rival, mention)) ? COSTS.misplaced : 0) +
      (hasItsOwn ? COSTS.outOfOrder : 0)
    );
  }
  return [
    ...mentions.flatMap((mention) =>
      readingsFor(slot, mention).map((number, at) => ({
        number,
        cost: Math.min(costOf(mention) + at * COSTS.outOfOrder, COSTS.reused),
      })),
    ),
    // Taking something away is often setting its count to 0.
    ...(DESTROYING.test(english) ? [{ number: 0, cost: 0 }] : []),
    ...(earlier && peers.length === 0 ? [{ number: earlier.value, cost: 0 }] : []),
  ];
}

function numberCost(slot: Slot, rest: Rest, brief: Brief): Cost {
  const prices = pricesOfNumbers(slot, rest, brief);
  const costOf = (text: string) => {
    const [, digits = "", ended] = /^([^,)}\]]*)(.?)/.exec(text)!;
    const fitting = prices.filter(({ number }) =>
      ended ? number === Number(digits) : `${String(number)}.0`.startsWith(digits),
    );
    return Math.min(COSTS.unsaid, ...fitting.map(({ cost }) => cost));
  };
  return (before, after) => costOf(after) - (before ? costOf(before) : 0);
}

/** Leans the model toward what was really said, and away from what it would make up. */
export function copyingCost(slot: Slot, rest: Rest, brief: Brief, strictness: number): Cost | undefined {
  if (slot.kind !== "number" && slot.kind !== "text") return undefined;
  const cost = (slot.kind === "number" ? numberCost : textCost)(slot, rest, brief);
  return (before, after) => strictness * cost(before, after);
}
