import { readable } from "../src/agent/tools/label";
import type { WrittenSite } from "../src/cli/tune/chat-file";
import type { Random } from "../src/cli/tune/random";
import { list } from "../src/shared/flatten-schema";

const SHARE_CODED = 0.2;

const CODES: ((at: number) => string)[] = [
  (at) => String(at + 1),
  (at) => String(10 * (at + 1)),
  (at) => `o${at + 1}`,
  (at) => `opt_${at + 3}`,
  (at) => String.fromCharCode(65 + at),
];

/** Turns some enums into what a form's `<select>` gives: values that mean nothing, each with a title. */
export function withCodedChoices(written: WrittenSite, random: Random): WrittenSite {
  const site = structuredClone(written);
  const calls = site.chats.flatMap(({ lines }) => lines.flatMap((line) => ("call" in line ? line.call : [])));
  for (const { name: tool, inputSchema } of site.tools) {
    for (const [name, property] of Object.entries(inputSchema.properties)) {
      const words = list(property.enum).filter((value) => typeof value === "string");
      const areWords =
        words.length > 2 && words.length <= 26 && words.every((word) => /^\p{Ll}\D+$/u.test(word));
      if (!areWords || "default" in property || !random.chance(SHARE_CODED)) continue;
      const code = random.pick(CODES);
      delete property.enum;
      property.anyOf = words.map((word, at) => ({ const: code(at), title: readable(word) }));
      for (const { arguments: values } of calls.filter((call) => call.name === tool)) {
        const at = words.indexOf(values[name] as string);
        if (at >= 0) values[name] = code(at);
      }
    }
  }
  return site;
}
