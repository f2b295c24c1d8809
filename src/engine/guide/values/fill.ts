import { spacedJson } from "../../grammar/notation";
import type { Slot } from "../slots";
import { isWanted } from "./acceptance";
import type { Brief } from "./brief";
import type { Rest } from "./claims";
import { copyingCost } from "./copying";
import { DEMAND, demandFor } from "./demand";
import { groundOf, type Grounded } from "./grounding";
import { tidied } from "./tidying";
import { JSON_OBJECT, type Notation } from "./notation";
import type { Pen } from "./pen";
import { restAfter, restAfterGuess } from "./rest";
import { shortlistFor } from "./shortlist";
import { nextMembers, oddsOfAnotherItem } from "./turnings";

/** Where a value is about to be written. */
interface Spot {
  readonly text: string;
  readonly rest: Rest;
  /** The texts that can follow the value. */
  readonly ends: readonly string[];
}

export interface Filled<Value = unknown> {
  readonly value: Value;
  readonly rest: Rest;
  /** The ground for each single value inside it. */
  readonly grounds: readonly Grounded[];
}

/** After this many optional values that were made up, the model is not asked for more. */
const MOST_REFUSALS = 2;
/** How hard the model is held to the request's own words. */
const STRICTNESS = { trusted: 0.5, usual: 1, again: 4 };
const BEYOND_DOUBT = { number: 2, other: 4 };

/** Writes a call's values one at a time, so that each is checked against the request before the next is begun. */
export class Filler {
  constructor(
    private readonly pen: Pen,
    private readonly brief: Brief,
  ) {}

  async fill(slot: Slot, spot: Spot): Promise<Filled> {
    const { rest } = spot;
    const earlier = this.brief.option.references.has(slot) ? undefined : rest.taken.get(slot);
    // With nothing said that it could take, a slot stays as it was.
    if (earlier && demandFor(slot, rest, this.brief) === DEMAND.none)
      return { value: earlier.value, rest, grounds: [{ slot, ground: "kept" }] };
    if (slot.kind === "group") return this.group(slot.parts, spot, JSON_OBJECT);
    if (slot.kind === "list") return this.list(slot.parts[0]!, spot);

    const first = await this.single(slot, spot, this.brief.trusted ? STRICTNESS.trusted : STRICTNESS.usual);
    // Where the tool is beyond doubt, a value that was made up is probably there to be copied.
    const mayRetry =
      slot.required &&
      this.brief.option.score > (slot.kind === "number" ? BEYOND_DOUBT.number : BEYOND_DOUBT.other) &&
      !slot.nullable;
    const second =
      first.ground === "none" && mayRetry ? await this.single(slot, spot, STRICTNESS.again) : undefined;
    const { value, ground } = second?.ground === "said" ? second : first;
    const after =
      ground === "meant" || ground === "guessed"
        ? restAfterGuess(rest, slot, value, this.brief.option.profile)
        : restAfter(rest, slot, value);
    return { value, rest: after, grounds: [{ slot, ground }] };
  }

  /** Required members come first, in order. Then the model picks among the optional ones that the request calls for. */
  async group(
    slots: readonly Slot[],
    spot: Spot,
    notation: Notation,
  ): Promise<Filled<Record<string, unknown>>> {
    const closings = spot.ends.map((end) => notation.close + end);
    const [entries, grounds]: [[string, unknown][], Grounded[]] = [[], []];
    const lead = (slot: Slot) => (entries.length > 0 ? ", " : "") + notation.key(slot.name);
    let [text, rest, open] = [spot.text + notation.open, spot.rest, slots];

    const pickOptional = async () => {
      const { stop, members } = await nextMembers(open, rest, this.brief, entries.length === 0);
      return this.pen.pick<Slot | undefined>(text, [
        { outcome: undefined, texts: closings, cost: stop },
        ...members.map(({ slot, cost }) => ({ outcome: slot, texts: [lead(slot).trimEnd()], cost })),
      ]);
    };

    while (slots.length - open.length - entries.length < MOST_REFUSALS) {
      const slot = open.find(({ required }) => required) ?? (await pickOptional());
      if (!slot) break;
      open = open.filter((other) => other !== slot);
      const filled = await this.fill(slot, { text: text + lead(slot), rest, ends: [",", ...closings] });
      if (!slot.required && !isWanted(filled.grounds, this.brief, entries.length === 0)) continue;
      const isBlank = slot.nullable && filled.grounds.every(({ ground }) => ground === "none");
      const kept = isBlank ? { value: null, rest, grounds: [] } : filled;
      text += lead(slot) + spacedJson(kept.value, this.pen.pad);
      rest = kept.rest;
      entries.push([slot.name, kept.value]);
      grounds.push(...kept.grounds);
    }
    return { value: Object.fromEntries(entries), rest, grounds };
  }

  private async list(item: Slot, spot: Spot): Promise<Filled> {
    const closings = spot.ends.map((end) => `]${end}`);
    const [items, grounds]: [unknown[], Grounded[]] = [[], []];
    let [text, rest] = [`${spot.text}[`, spot.rest];
    do {
      const lead = items.length > 0 ? ", " : "";
      // Only its first item can be kept from the call before.
      const taken = new Map([...rest.taken].filter(([slot]) => slot !== item || items.length === 0));
      const filled = await this.fill(item, {
        text: text + lead,
        rest: { ...rest, taken },
        ends: [",", ...closings],
      });
      const isRepeat = item.kind !== "number" && items.includes(filled.value);
      if (items.length > 0 && (isRepeat || !isWanted(filled.grounds, this.brief, false))) break;
      text += lead + spacedJson(filled.value, this.pen.pad);
      rest = filled.rest;
      items.push(filled.value);
      grounds.push(...filled.grounds);
    } while (
      await this.pen.goesOn(text, { more: [","], stop: closings }, oddsOfAnotherItem(item, rest, this.brief))
    );
    return { value: items, rest, grounds };
  }

  private async single(slot: Slot, { text, rest, ends }: Spot, strictness: number) {
    const turnings = Array.from(await shortlistFor(slot, rest, this.brief), ([outcome, cost]) => ({
      outcome,
      cost,
      texts: ends.map((end) => spacedJson(outcome, this.pen.pad) + end),
    }));
    const value =
      turnings.length > 0
        ? await this.pen.pick(text, turnings)
        : tidied(
            await this.pen.write(text, slot.shape, copyingCost(slot, rest, this.brief, strictness)),
            slot,
          );
    const ground = await groundOf(slot, value, rest, this.brief);
    return { value, ground };
  }
}
