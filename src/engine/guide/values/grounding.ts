import { isDelegate } from "../../../agent/offer";
import { wordsOf } from "../../../agent/words";
import { isAmong, piecesOf, textsOf } from "../lexicon";
import { mentionsIn, timestampsOf, type Mention } from "../mentions";
import { isOwnWord } from "../profile";
import { addressesMeant } from "../references";
import { isYes, type Slot } from "../slots";
import type { Brief } from "./brief";
import { claimedWords, cuesFor, peersOfOthers, spareWords, spelling, unusedIds, type Rest } from "./claims";
import { readingsFor } from "./readings";

/**
 * The ground for a value: `said` by words that nothing else has taken, `kept` from the call before, `heard` elsewhere
 * in the conversation, `meant` by words that do not spell it, `guessed` where such words are there but the model sees
 * no link to them, or none at all.
 */
type Ground = "said" | "kept" | "heard" | "meant" | "guessed" | "none";

export interface Grounded {
  readonly slot: Slot;
  readonly ground: Ground;
}

/** A code such as "NY" or "GBP" stands for words that it does not spell. */
const CODE = /^[A-Z]{2,3}$/;
const CONVERSIONS = [-1, 7, 12, 24, 60, 100, 1e3, 1e6];

/** Whether a text only echoes the request or the tool's name: "rename the list" does not ask for the name "list". */
function isEcho(
  text: string,
  found: readonly string[],
  { situation, option: { profile }, words }: Brief,
): boolean {
  const parts = wordsOf(text);
  const takesRequests = profile.looks || isDelegate(profile.tool.name);
  const isOwn = (word: string) =>
    isAmong(word, profile.words.name) || (parts.length > found.length && /^\D{1,3}$/.test(word));
  const little = textsOf(words.filter(({ weight }) => weight < 0.15));
  return (
    (!takesRequests && parts.length > 2 && parts.join() === wordsOf(situation.request).join()) ||
    found.every(isOwn) ||
    /^(to|for|into|as|with) /.test(text) ||
    /^(the|an|any)$/i.test(text) ||
    (text.length > 1 && parts.every((word) => little.includes(word)))
  );
}

function groundOfText({ description = "" }: Slot, value: unknown, rest: Rest, brief: Brief): Ground {
  const { situation, english, option } = brief;
  const text =
    typeof value === "string"
      ? value
      : JSON.stringify(typeof value === "object" ? Object.values(value ?? {}) : value);
  if (/^\d{4}-/.test(text) && timestampsOf(brief.mentions).includes(text.slice(0, 16))) return "said";
  const parts = wordsOf(text);
  const said = piecesOf([situation.previous?.request, situation.notes, situation.request, english].join(" "));
  // A result holds so many words that only a phrase taken whole shows anything.
  const isQuoted = `,${piecesOf(`${situation.heard} ${english}`).join()},`.includes(`,${parts.join()},`);
  if (!isQuoted && parts.length > 3 && wordsOf(description).join().includes(parts.join())) return "none";
  const found = isQuoted ? parts : parts.filter((word) => isAmong(word, said));
  const hasMadeUpFigure =
    parts.length < 3 && parts.some((word) => /^\d+$/.test(word) && !found.includes(word));
  if (found.length < parts.length / 2 || hasMadeUpFigure || isEcho(text, found, brief)) return "none";

  const claimed = claimedWords(rest, option.profile);
  const fresh = rest.words.filter(
    (word) =>
      (word.weight > 0.3 || /^[A-Z]$/.test(text)) &&
      !claimed.includes(word.text) &&
      !isOwnWord(option.profile, word.text),
  );
  return (isQuoted || parts.length < 4) && found.some((word) => isAmong(word, textsOf(fresh)))
    ? "said"
    : "heard";
}

function groundOfFigure(slot: Slot, value: unknown, rest: Rest, brief: Brief): Ground | undefined {
  const isIn = (mentions: readonly Mention[]) =>
    mentions.some((each) => readingsFor(slot, each).includes(value));
  const others = peersOfOthers(slot, rest);
  const isFirm = (each: Mention) => !others.includes(each) && (!each.faint || each.seconds !== undefined);
  if (isIn(slot.required ? rest.mentions : rest.mentions.filter(isFirm))) return "said";
  if (isIn(rest.mentions.filter(({ faint }) => faint))) return "heard";
  // One number is not two values, unless this is a later call of a run.
  if (isIn(brief.mentions)) return rest.taken.has(slot) || slot.kind !== "number" ? "heard" : "none";
  if (slot.kind === "email") return addressesMeant(brief).includes(value) ? "heard" : "none";
  if (isIn(mentionsIn(`${brief.situation.heard} ${brief.english}`))) return "heard";
  // "500 g" is 0.5 where kilos are wanted, and "7 in the evening" is a time.
  const numbers = rest.mentions.flatMap(({ kind, faint, piece, readings }) =>
    kind === "number" && !faint && !piece ? readings : [],
  );
  const ratios = numbers.flatMap((number) => [
    Number(value) / Number(number),
    Number(number) / Number(value),
  ]);
  const isConverted = ratios.some((ratio) => CONVERSIONS.some((factor) => Math.abs(ratio - factor) < 1e-6));
  return isConverted || (slot.kind === "time" && numbers.length > 0) ? "meant" : undefined;
}

function groundInWords(slot: Slot, value: unknown, rest: Rest, brief: Brief): Ground {
  const { option, situation } = brief;
  const reference = option.references.get(slot);
  if (reference) return unusedIds(reference, rest).includes(value as string) ? "said" : "heard";
  if (slot.required && slot.choices.length === 1) return "heard";
  const isSaidAgain = rest.mentions.some((each) => readingsFor(slot, each).includes(value));
  if (rest.taken.get(slot)?.value === value && !isSaidAgain) return "kept";
  const meant = spareWords(rest, option.profile).length > 0 ? "meant" : "none";
  const wasPassed = situation.previous?.attempts.some((call) => call.arguments[slot.name] === value);

  switch (slot.kind) {
    case "choice":
      return spelling(value, rest).length > 0 ? "said" : wasPassed ? "heard" : meant;
    case "flag":
      return cuesFor(slot, rest).length > 0 ? "said" : isYes(value) || slot.required ? meant : "none";
    case "number":
    case "date":
    case "time":
    case "email":
      // 0 and 1 are often said in other words.
      return (
        groundOfFigure(slot, value, rest, brief) ??
        (wasPassed ? "heard" : value === 0 || value === 1 ? meant : "none")
      );
    default: {
      const ground = groundOfText(slot, value, rest, brief);
      if (ground === "heard" && cuesFor(slot, rest).some(({ implied }) => implied)) return "said";
      return ground === "none" && CODE.test(String(value)) ? meant : ground;
    }
  }
}

/** The support that a value needs which no word spells. Small models fill in whatever they are offered. */
const SUPPORT = { meant: 1.5, guessed: -0.75 };

export async function groundOf(slot: Slot, value: unknown, rest: Rest, brief: Brief): Promise<Ground> {
  const ground = groundInWords(slot, value, rest, brief);
  if (ground !== "meant" || slot.kind === "code") return ground;
  const support = await brief.support(slot, value);
  // Any detail makes a request likelier, so an optional choice has to beat another as well.
  const other = slot.required ? undefined : slot.choices.findLast((choice) => choice !== value);
  const rival = other === undefined || support <= SUPPORT.meant ? 0 : await brief.support(slot, other);
  if (support - Math.max(rival, 0) > SUPPORT.meant) return "meant";
  return support > SUPPORT.guessed ||
    (slot.kind === "choice" && String(value).length === 1) ||
    (slot.required && slot.kind !== "choice")
    ? "guessed"
    : "none";
}
