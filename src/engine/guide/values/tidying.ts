import type { Call } from "../../../agent/markup";
import { wordsOf } from "../../../agent/words";
import { presence } from "../lexicon";
import { isOwnWord } from "../profile";
import type { Slot } from "../slots";
import type { Brief } from "./brief";

/** A text without the comma or the label that was copied with it, and spelled as the member's description has it. */
export function tidied(value: unknown, { name, description = "" }: Slot): unknown {
  if (typeof value !== "string") return value;
  const bare = value.trim().replace(/[,;]$/, "");
  const text = /^\d/.test(bare) && bare.endsWith(` ${name}`) ? bare.slice(0, -name.length - 1) : bare;
  const offered = /^[a-z]{4,}$/.test(text) ? (description.match(/(?<=['"])[a-z]+(?=['"])/g) ?? []) : [];
  return (
    offered.find((word) => word === text) ?? offered.find((word) => presence(word, [text]) === 1) ?? text
  );
}

/** An untrained model often copies half a name, or an article with it. This mends that where no other value objects. */
export function withWholeNames(
  values: Call["arguments"],
  { mentions, option, situation }: Brief,
): Call["arguments"] {
  const used = wordsOf(JSON.stringify(Object.values(values)));
  const isFree = (part: string) =>
    wordsOf(part).every((word) => !used.includes(word) && !isOwnWord(option.profile, word));
  const names = mentions.flatMap(({ kind, readings }) => (kind === "name" ? ` ${readings[0]} ` : []));

  function whole(given: string): string {
    const hasLooseArticle = situation.request.includes(given.replace(/^The /, "the "));
    const value = hasLooseArticle ? given.replace(/^[Tt]he (?=\p{Lu})/u, "") : given;
    const name = /^\p{Lu}/u.test(value) ? names.find((each) => each.includes(` ${value} `)) : undefined;
    const [before = "", after = ""] = name?.split(` ${value} `) ?? [];
    return [isFree(before) ? before : "", value, isFree(after) ? after : ""].join(" ").trim();
  }

  const texts = option.profile.slots.flatMap((slot) =>
    slot.kind === "text" && !option.references.has(slot) ? slot.name : [],
  );
  return Object.fromEntries(
    Object.entries(values).map(([name, value]) => [
      name,
      typeof value === "string" && texts.includes(name) ? whole(value) : value,
    ]),
  );
}
