import type { Random } from "../../src/cli/tune/random";
import { oneOf } from "./language";

export interface Row {
  id: string;
  name: string;
  fields: Record<string, string>;
}

/** How one site writes its ids. Some forms share a prefix, so that neighbours look alike. */
export function idMaker(random: Random): { numeric: boolean; make: () => string } {
  const letters = (alphabet: string, length: number) =>
    Array.from({ length }, () => alphabet.charAt(random.between(0, alphabet.length - 1))).join("");
  const prefix = letters("BCDFGHKLMNPRSTVW", 2);
  const base = random.between(10, 99) * 100;
  const numbers = [() => random.between(11, 999), () => base + random.between(0, 40)];
  if (random.chance(0.3)) {
    const number = random.pick(numbers);
    return { numeric: true, make: () => String(number()) };
  }
  const make = random.pick([
    () => `${prefix}-${random.between(100, 999)}`,
    () => `${letters("ABEGKQXZ", 1)}${random.between(10, 99)}`,
    () => `${prefix.toLowerCase()}_${letters("abdkmqxz2479", 3)}`,
    () => letters("abcdef", 1) + letters("0123456789abcdef", 4),
    () => `${oneOf(random, "red|old|top|new|big|low")}-${oneOf(random, "fox|oak|bay|elm|owl|sky|fen")}`,
  ]);
  return { numeric: false, make };
}

/** How one site writes a list, on one line. */
export function layout(
  random: Random,
  idKey: string,
  numeric: boolean,
  plural: string,
): (rows: Row[]) => string {
  const nameKey = oneOf(random, "name|title|label");
  const wrapper = oneOf(random, `results|items|${plural}`);
  const idFirst = random.chance(0.6);
  // "1.299" and "12.50" would change as JSON numbers, so they stay text.
  const bare = (text: string) => (/^[1-9]\d*(\.\d?[1-9])?$/.test(text) ? Number(text) : text);
  const object = ({ id, name, fields }: Row) => {
    const key = { [idKey]: numeric ? Number(id) : id };
    const rest = {
      [nameKey]: name,
      ...Object.fromEntries(Object.entries(fields).map(([field, text]) => [field, bare(text)])),
    };
    return idFirst ? { ...key, ...rest } : { ...rest, ...key };
  };
  const facts = (row: Row) =>
    Object.entries(row.fields)
      .map((pair) => pair.join(" "))
      .join(", ");
  const bullet = (row: Row) =>
    idFirst
      ? `- [${row.id}] ${row.name}: ${facts(row)}`
      : `- ${row.name}, ${facts(row)} (${idKey} ${row.id})`;
  const table = (rows: Row[]) =>
    [
      [idKey, nameKey, ...Object.keys(rows[0]?.fields ?? {})],
      ...rows.map((row) => [row.id, row.name, ...Object.values(row.fields)]),
    ]
      .map((cells) => cells.join(" | "))
      .join("\\n");
  return random.pick<(rows: Row[]) => string>([
    (rows) => JSON.stringify(rows.map(object)),
    (rows) => JSON.stringify({ [wrapper]: rows.map(object) }),
    (rows) => rows.map(bullet).join("\\n"),
    (rows) => rows.map((row) => `${row.name} (${idKey} ${row.id}): ${facts(row)}.`).join(" "),
    table,
  ]);
}
