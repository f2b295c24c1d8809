import { strangeWords, type Evidence } from "./evidence";
import { isQuestion } from "./impression";
import { isAmong, isTelling } from "./lexicon";
import { changesOf, type Option } from "./options";
import { isOwnWord } from "./profile";

/** The score that a favourite needs, and its lead over every other change. */
const FAVOURITE = { score: 1, lead: 1 };
const OBJECT_WORDS = 4;

const DESTROYS =
  /\b(delete|remove|cancel|clear|empty|erase|close|reset|revoke|discard|drop|end|stop|wipe)\b/i;
const WISHED_AWAY = /\b(rid|off|out|away|scrap|bin|trash|ditch|anymore|any more|no longer)\b/i;

/** A destructive tool needs a command, and then a word that only its name has, or else to be the plain favourite. */
export function isAskedFor(option: Option, all: readonly Option[], evidence: Evidence): boolean {
  const { words, impression } = evidence;
  const { profile, score, matched } = option;
  if (isQuestion(impression) || matched === false) return false;

  const others = all.filter((other) => other !== option);
  const shared = others.flatMap((other) => [...other.profile.words.name, ...other.profile.words.members]);
  const own = profile.words.name.filter((word) => !shared.includes(word));
  const at = words.findIndex(({ text }) => isAmong(text, own));
  if (words[at]?.denied) return false;

  // A tool with no members acts on everything: "delete the fern" is not for the one that deletes the garden.
  const isSweeping = profile.slots.length === 0 && changesOf(evidence).length === 0;
  const strange = strangeWords(evidence);
  if (at >= 0) {
    const object = words.slice(at + 1, at + 1 + OBJECT_WORDS).filter(isTelling);
    const unknown = object.filter((word) => strange.includes(word));
    return !isSweeping || profile.ofPage || unknown.length <= object.length / 2;
  }
  const inItsWords = words.filter((word) => isTelling(word) && isOwnWord(profile, word.text));
  const leads = others.every(
    (other) => other.profile.looks || other.used || other.score < score - FAVOURITE.lead,
  );
  const isFavourite = leads && score > FAVOURITE.score && inItsWords.some(({ denied }) => !denied);
  // "Put a hold on it" shares a word with the tool that cancels a hold.
  if (
    DESTROYS.test(profile.words.name.join(" ")) &&
    !DESTROYS.test(evidence.english) &&
    !WISHED_AWAY.test(evidence.english)
  )
    return false;
  return isFavourite && !(isSweeping && strange.length > 0);
}
