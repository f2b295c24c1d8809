import { wordsOf } from "../../../agent/words";
import { isAmong, textsOf } from "../lexicon";
import type { Mention } from "../mentions";
import { addressesMeant } from "../references";
import { isNo, isYes, type Slot } from "../slots";
import { countriesIn, sayingsOf } from "../standards";
import { MOST_WEIGHED, type Brief } from "./brief";
import { cuesFor, spelledChoices, spelling, unusedIds, type Rest } from "./claims";
import { readingsFor } from "./readings";

/** The values that a slot is limited to, each with what to take off its logit. */
type Shortlist = Map<unknown, number>;

const SWITCHES_OFF =
  /\b(no|not|never|stop|off|disable|deactivate|pause|suspend|without|mute|hide|dont|\w+n['’]t|un(?!der|it|til|i)\w{4,})\b/i;

/** The names of members that take the later of two dates or times. */
const ENDS = /^(end|ends|to|until|before|max|last|latest|out|checkout|return|inbound)$/;

const COSTS = { unsaid: 3, saidLater: 2, contrary: 2 };

const costed = (
  values: readonly unknown[],
  cost: (value: unknown, at: number) => number = () => 0,
): Shortlist => new Map(values.map((value, at) => [value, cost(value, at)]));

function flags(slot: Slot, rest: Rest, { english, trusted }: Brief): Shortlist {
  const cues = slot.required ? [] : cuesFor(slot, rest);
  const isOff =
    cues.length > 0
      ? cues.some(({ denied, text }) => denied === true || SWITCHES_OFF.test(text))
      : SWITCHES_OFF.test(english);
  const isExpected = isOff ? isNo : isYes;
  return costed(slot.choices, (choice) => (isExpected(choice) ? 0 : COSTS.contrary / (trusted ? 2 : 1)));
}

function choices(slot: Slot, rest: Rest, { option, impression, situation, trusted }: Brief): Shortlist {
  const [spelled, earlier] = [spelledChoices(slot, rest), rest.taken.get(slot)];
  if (spelled.length > 0) return costed(spelled, (_, at) => at * COSTS.saidLater);
  if (earlier && !trusted) return costed([earlier.value]);

  // What another tool was just given for the same thing is probably meant again.
  const passed = situation.recent.flatMap((call) =>
    call.name === option.profile.tool.name ? [] : [call.arguments[slot.name]],
  );
  const expected = earlier?.value ?? passed.find((value) => slot.choices.includes(value));
  const said = textsOf(rest.words);
  const undenied = slot.choices.filter((choice) => spelling(choice, rest).length === 0);
  return costed(undenied.length > 0 ? undenied : slot.choices, (choice) => {
    const words = sayingsOf(choice).flat();
    const isInitial =
      words.length === 0 &&
      said.some((word) => word.length > 3 && word.startsWith(String(choice).toLowerCase()));
    const isHinted =
      choice === expected || isInitial || words.some((word) => word.length > 2 && isAmong(word, said));
    const topic = words.length > 0 ? Math.max(...words.map((word) => impression.topic(word))) : 0;
    return (isHinted ? 0 : COSTS.unsaid) - (trusted ? 0.25 : 0.75) * topic;
  });
}

/** Left to pick among choices, a small model takes the first. So it is asked the other way round too. */
async function weighed(slot: Slot, list: Shortlist, { support }: Brief): Promise<Shortlist> {
  if (list.size < 2 || list.size > MOST_WEIGHED) return list;
  const costs: Shortlist = new Map();
  for (const [choice, cost] of list) costs.set(choice, cost - (await support(slot, choice)));
  return costs;
}

/** Dates, times and addresses: those not yet used, or else the one from before. */
function mentioned(slot: Slot, rest: Rest, brief: Brief): Shortlist {
  const { mentions, situation } = brief;
  const readings = (from: readonly Mention[]) => from.flatMap((mention) => readingsFor(slot, mention));
  const before = [
    rest.taken.get(slot)?.value,
    ...(slot.kind === "email"
      ? addressesMeant(brief)
      : situation.recent.map((call) => call.arguments[slot.name])),
  ];
  const lists = [
    readings(rest.mentions),
    before.filter((value) => typeof value === "string").slice(0, 1),
    readings(mentions),
  ];
  const list = lists.find((each) => each.length > 0) ?? [];
  const isEnd = wordsOf(slot.name).some((word) => ENDS.test(word));
  return costed(isEnd ? list.toReversed() : list, (_, at) => at * COSTS.saidLater);
}

const takesCountryCode = ({ kind, name, description = "" }: Slot) =>
  /country/i.test(name) &&
  (kind === "code" || (kind === "text" && /\b(ISO|two-letter)\b(?!.*(alpha-3|three))/i.test(description)));

/** An empty list leaves the value for the model to write. */
export async function shortlistFor(slot: Slot, rest: Rest, brief: Brief): Promise<Shortlist> {
  const reference = brief.option.references.get(slot);
  if (reference) {
    const unused = unusedIds(reference, rest);
    return costed(unused.length > 0 ? unused : reference.values);
  }
  if (takesCountryCode(slot)) return costed(countriesIn(textsOf(rest.words)));
  if (slot.kind === "flag") return flags(slot, rest, brief);
  if (slot.kind === "choice") {
    const list = choices(slot, rest, brief);
    return brief.trusted && spelledChoices(slot, rest).length > 0 ? list : weighed(slot, list, brief);
  }
  return ["date", "time", "email"].includes(slot.kind) ? mentioned(slot, rest, brief) : costed([]);
}
