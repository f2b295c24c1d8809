import { wordsOf } from "../../../agent/words";
import { SECONDS_IN } from "../figures";
import type { Mention } from "../mentions";
import type { Slot } from "../slots";
import { affinity, isRuledOut } from "./setting";

const CALENDAR_PIECE = /^(year|month|day|hour|minute)$/;

const unitIn = (words: readonly string[]) =>
  words
    .map((word) => (word.endsWith("s") ? SECONDS_IN.get(word.replace(/(ond|ute)?s$/, "")) : undefined))
    .find(Boolean);

/** A quantity in the unit that the slot asks for. A unit in its name is sure, and one in its description only likely. */
function converted({ name, description = "" }: Slot, { seconds, readings, isPercent }: Mention) {
  if (!seconds && !isPercent) return readings;
  const about = wordsOf(`${name} ${description}`);
  if (!seconds) return about.some((word) => /^(percent|100$)/.test(word)) ? readings.toReversed() : readings;
  const [named, described] = [wordsOf(name), about].map(unitIn);
  return named ? [seconds / named] : described ? [seconds / described, ...readings] : readings;
}

/** What a mention can stand for in `slot`, likeliest first. */
export function readingsFor(slot: Slot, mention: Mention): readonly unknown[] {
  if (mention.kind !== slot.kind || isRuledOut(mention) || affinity(slot, mention) < 0) return [];
  if (mention.piece && !wordsOf(slot.name).some((word) => CALENDAR_PIECE.test(word))) return [];
  const all = converted(slot, mention);
  return [...new Set(slot.shape.kind === "integer" ? all.filter(Number.isInteger) : all)];
}

export const mentionsFor = (slot: Slot, mentions: readonly Mention[]): Mention[] =>
  mentions.filter((mention) => readingsFor(slot, mention).length > 0);
