import { wordsOf } from "../../agent/words";
import { strangeWords, type Evidence } from "./evidence";
import { isQuestion } from "./impression";
import { isAmong, isTelling } from "./lexicon";
import { changesOf, type Option } from "./options";
import { DESTROYING, isOwnWord } from "./profile";

/** The score that a favourite needs, and its lead over every other change. */
const FAVOURITE = { score: 1, lead: 1 };
const OBJECT_WORDS = 4;
const NO_VERB = /^(this|the|an?|use|call|tool)$/;

/** A clause from where it says not to do something, or that it has been done. */
const FORBIDDEN =
  /\b(?:don.?t|do not|never|no need to|already)\b(?! forget)((?:(?! (?:so|and|but) )[^,.;!?]){0,80})/gi;
const WISHED_AWAY = /\b(rid|off|out|away|end|stop|scrap|bin|trash|ditch|any ?more|no longer)\b/i;

/** Whether the person's own words permit a tool at all. A result can never give that permission. */
export function isAllowed(option: Option, all: readonly Option[], evidence: Evidence): boolean {
  const { profile } = option;
  if (profile.looks) return true;
  const others = all.filter((other) => other !== option);
  const shared = others.flatMap((other) => [...other.profile.words.name, ...other.profile.words.members]);
  const verbs = others.flatMap((other) =>
    other.profile.looks ? [] : other.profile.words.description.slice(0, 1),
  );
  const own = [
    ...profile.words.name.filter((word) => !shared.includes(word)),
    ...profile.words.description
      .slice(0, 1)
      .filter((verb) => profile.destructive && !verbs.includes(verb) && !NO_VERB.test(verb)),
  ];

  // "Don't send me offers" is a request to a tool that can switch something off, and a refusal to any other.
  const canSwitch = profile.slots.some(({ choices }) => choices.length > 0) && !profile.destructive;
  const mentionsIt = (text: string) => wordsOf(text).some((word) => isAmong(word, own));
  const isRefused = mentionsIt(evidence.english) && !mentionsIt(evidence.english.replace(FORBIDDEN, ""));
  if (isRefused && !(canSwitch && !wordsOf(evidence.english).includes(own[0]!))) return false;
  return !profile.destructive || isAskedFor(option, own, others, evidence);
}

/** A destructive tool needs a command, and then a word that only its name has, or its verb, or else to be the plain favourite. */
function isAskedFor(
  option: Option,
  own: readonly string[],
  others: readonly Option[],
  evidence: Evidence,
): boolean {
  const { words, mentions, impression, english } = evidence;
  const { profile, score, matched, lacks } = option;
  if (isQuestion(impression)) return false;
  // "Renew my subscription" shares a word with the tool that cancels it.
  if (
    DESTROYING.test(profile.words.name.join(" ")) &&
    !DESTROYING.test(english) &&
    !WISHED_AWAY.test(english)
  )
    return false;

  // A tool with no members acts on everything: "delete the fern" is not for the one that deletes the garden.
  const isSweeping = profile.slots.length === 0 && changesOf(evidence).length === 0;
  const strange = strangeWords(evidence);
  const at = words.findIndex(({ text, denied }) => !denied && isAmong(text, own));
  if (at >= 0) {
    const object = words.slice(at + 1, at + 1 + OBJECT_WORDS).filter(isTelling);
    const unknown = object.filter((word) => strange.includes(word));
    return !isSweeping || unknown.length <= object.length / 2;
  }
  const isInItsWords = words.some((word) => isTelling(word) && !word.denied && isOwnWord(profile, word.text));
  const leads = others.every(
    (other) => other.profile.looks || other.used || other.score < score - FAVOURITE.lead,
  );
  // A sum of money and the very record that it is for say as much as a word would.
  const hasItsFigure =
    (matched !== undefined || lacks !== undefined) &&
    profile.slots.some(({ kind, required }) => required && kind === "number") &&
    mentions.some(({ kind, faint }) => kind === "number" && !faint);
  return (
    (isInItsWords || hasItsFigure) && leads && score > FAVOURITE.score && !(isSweeping && strange.length > 0)
  );
}
