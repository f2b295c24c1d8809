import type { Random } from "../../src/cli/tune/random";
import type { Field } from "./subjects";

/** `value` orders figures, and `text` is what the page shows. */
export interface Figure {
  value: number;
  text: string;
}

export interface Spelling {
  locale: string;
  grouped: boolean;
  money: string;
}

export const SPELLINGS: Spelling[] = [
  { locale: "en", grouped: true, money: "$#" },
  { locale: "en", grouped: true, money: "£#" },
  { locale: "en", grouped: true, money: "# USD" },
  { locale: "en", grouped: false, money: "#" },
  { locale: "en", grouped: false, money: "#" },
  { locale: "en", grouped: false, money: "€#" },
  { locale: "de", grouped: true, money: "# €" },
];

export const DAY_MS = 86_400_000;
export const isoDate = (ms: number): string => new Date(ms).toISOString().slice(0, 10);
const pad = (value: number) => String(value).padStart(2, "0");
export const clock = (minutes: number): string => `${pad(Math.floor(minutes / 60))}:${pad(minutes % 60)}`;

export function distinct<T>(count: number, make: () => T): T[] {
  const found = new Set<T>();
  while (found.size < count) found.add(make());
  return [...found];
}

/** For lists that are built long enough, which the compiler cannot see. */
export function at<T>(items: readonly T[], index: number): T {
  const item = items.at(index);
  if (item === undefined) throw new RangeError(`No item at ${index}.`);
  return item;
}

/** All differ, so that each extreme has one answer. */
export function figures(random: Random, field: Field, spelling: Spelling, count: number): Figure[] {
  const draw = (make: () => number, write: (value: number) => string) =>
    random.shuffled(distinct(count, make)).map((value) => ({ value, text: write(value) }));
  const number = (value: number, decimals: number) =>
    value.toLocaleString(spelling.locale, {
      useGrouping: spelling.grouped,
      minimumFractionDigits: decimals,
      maximumFractionDigits: decimals,
    });

  if (field.quality === "time") return draw(() => random.between(72, 270) * 5, clock);
  if (field.quality === "rating")
    return draw(
      () => random.between(28, 50),
      (tenths) => number(tenths / 10, 1),
    );
  if (field.quality === "date") {
    const start = Date.UTC(random.between(2025, 2034), random.between(0, 11));
    return draw(() => start + random.between(0, 200) * DAY_MS, isoDate);
  }

  const price = field.quality === "price";
  const small = field.scale === 10;
  const decimals = price ? (small || (field.scale === 100 && random.chance(0.3)) ? 2 : 0) : small ? 1 : 0;
  const edge = field.scale * 10 ** decimals;
  // On both sides of a power of ten, the lower figures have the higher first digits.
  const straddles = random.chance(0.65);
  const make = () =>
    straddles && random.chance(0.45) ? random.between(edge * 0.55, edge - 1) : random.between(edge, edge * 3);
  return draw(make, (value) => {
    const text = number(value / 10 ** decimals, decimals);
    return price ? spelling.money.replace("#", text) : `${text} ${field.unit}`;
  });
}
