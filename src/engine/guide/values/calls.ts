import type { Call } from "../../../agent/markup";
import type { Slot } from "../slots";
import type { Brief } from "./brief";
import { Filler } from "./fill";
import { missingFrom } from "./acceptance";
import { withWholeNames } from "./tidying";
import { writeArguments, type Notation } from "./notation";
import type { Pen } from "./pen";
import { wholeRequest } from "./rest";
import { oddsOfAnotherCall } from "./turnings";

/** How a family writes a run of calls to one tool. */
export interface Script {
  readonly notation: Notation;
  /** What comes before the first call's arguments, and between one call's and the next's. */
  readonly first: string;
  readonly between: string;
  /** What follows the last call's arguments. */
  readonly end: string;
}

export interface Written {
  readonly calls: readonly Call[];
  /** A required member whose value the model made up, so the person has to be asked for it. */
  readonly missing?: Slot;
}

const MOST_CALLS = 6;

/** The calls to one tool that a request asks for: one, or one for each of the things that it lists. */
export async function writeCalls(
  pen: Pen,
  brief: Brief,
  { notation, first, between, end }: Script,
): Promise<Written> {
  const { profile } = brief.option;
  const { name } = profile.tool;
  // Arguments with no fixed members can only be written whole, as one JSON object.
  if (profile.shape.kind !== "object") {
    const values = await pen.write(first + notation.open.replace("{", ""), profile.shape);
    return { calls: [{ name, arguments: values as Call["arguments"] }] };
  }

  const filler = new Filler(pen, brief);
  const calls: Call[] = [];
  let [text, rest] = [first, wholeRequest(brief, profile)];
  while (calls.length < MOST_CALLS) {
    const {
      value,
      grounds,
      rest: left,
    } = await filler.group(profile.slots, { text, rest, ends: [between, end] }, notation);
    const missing = missingFrom(grounds, brief);
    if (calls.length === 0 && missing) return { calls, missing };
    const isNew = grounds.some(
      ({ ground, slot }) => ground === "said" || (slot.kind === "code" && ground === "meant"),
    );
    if (calls.length > 0 && (missing || !isNew)) break;
    calls.push({ name, arguments: brief.trusted ? value : withWholeNames(value, brief) });
    [text, rest] = [text + writeArguments(value, notation), left];

    const odds = oddsOfAnotherCall(
      grounds.map(({ slot }) => slot),
      rest,
      brief,
    );
    if (!odds || !(await pen.goesOn(text, { more: [between], stop: [end] }, odds))) break;
    text += between;
  }
  return { calls };
}
