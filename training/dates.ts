import type { WrittenChat } from "../src/cli/tune/chat-file";
import type { Random } from "../src/cli/tune/random";

const DAY_MS = 86_400_000;
const YEAR = /\b20[23]\d\b/;

/** A date on which the chat could have taken place, for one that does not say. */
export function dayOf({ today, lines }: WrittenChat, random: Random): string {
  if (today) return today;
  const textOf = (kinds: string) => JSON.stringify(lines.filter(({ kind }) => kinds.includes(kind)));
  const [first] =
    textOf("C")
      .match(/\d{4}-\d\d-\d\d/g)
      ?.sort() ?? [];
  const yearWasSaid = YEAR.test(textOf("U"));
  const year = Number(
    (yearWasSaid ? undefined : (first?.slice(0, 4) ?? YEAR.exec(textOf("RA"))?.[0])) ??
      random.between(2025, 2030),
  );
  // A date said without its year lies a little ahead, in the same year.
  const moment =
    first && !yearWasSaid
      ? Math.max(Date.UTC(year, 0), Date.parse(first) - random.between(2, 40) * DAY_MS)
      : Date.UTC(year, 0, random.between(1, 365));
  return new Date(moment).toISOString().slice(0, 10);
}
