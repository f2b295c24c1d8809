export interface Lamp {
  readonly name: string;
  readonly kind: "table" | "ceiling" | "floor";
  readonly dollars: number;
  readonly material: string;
  readonly centimetres: number;
  readonly color: Color;
  readonly blurb: string;
}

export const COLORS = ["red", "green", "blue", "yellow"] as const;
export type Color = (typeof COLORS)[number];

export const LAMPS = {
  mushroom: {
    name: "Mushroom lamp",
    kind: "table",
    dollars: 80,
    material: "blown glass",
    centimetres: 28,
    color: "red",
    blurb: "A low dome that keeps its light on the bedside table and out of your eyes.",
  },
  globe: {
    name: "Globe lamp",
    kind: "table",
    dollars: 60,
    material: "opal glass",
    centimetres: 24,
    color: "blue",
    blurb: "A small moon on a stoneware foot, bright enough to find the stairs by.",
  },
  desk: {
    name: "Desk lamp",
    kind: "table",
    dollars: 120,
    material: "enamelled steel",
    centimetres: 52,
    color: "green",
    blurb: "Two joints and a heavy base. It stays wherever you point it.",
  },
  pendant: {
    name: "Pendant lamp",
    kind: "ceiling",
    dollars: 140,
    material: "spun aluminium",
    centimetres: 22,
    color: "yellow",
    blurb: "Hang it low over the table and dinner lasts an hour longer.",
  },
  lantern: {
    name: "Paper lantern",
    kind: "ceiling",
    dollars: 40,
    material: "mulberry paper",
    centimetres: 45,
    color: "red",
    blurb: "It folds flat, weighs less than an apple and softens a whole room.",
  },
  tripod: {
    name: "Tripod lamp",
    kind: "floor",
    dollars: 220,
    material: "oak and linen",
    centimetres: 150,
    color: "blue",
    blurb: "Three oak legs and a pleated shade, for the corner with the good chair.",
  },
} satisfies Record<string, Lamp>;

export type LampId = keyof typeof LAMPS;
export const LAMP_IDS = Object.keys(LAMPS) as LampId[];

/** The shop's own fixed rates, for one dollar. */
export const CURRENCIES = {
  USD: { name: "dollars", rate: 1 },
  EUR: { name: "euros", rate: 0.9 },
  GBP: { name: "pounds", rate: 0.8 },
  JPY: { name: "yen", rate: 150 },
};
export type Currency = keyof typeof CURRENCIES;

export const price = (dollars: number, currency: Currency) =>
  (dollars * CURRENCIES[currency].rate).toLocaleString("en", {
    style: "currency",
    currency,
    maximumFractionDigits: 0,
  });

const wordsOf = (text: string) =>
  (text.toLowerCase().match(/\p{L}+/gu) ?? []).map((word) => word.replace(/s$/, ""));

/** The lamps that share the most words with the query. An empty query finds them all. */
export function findLamps(query: string): LampId[] {
  const asked = wordsOf(query);
  const scores = LAMP_IDS.map((id) => {
    const { name, kind, material } = LAMPS[id];
    const known = wordsOf(`${name} ${kind} ${material} lamp light`);
    return asked.filter((word) => known.includes(word)).length;
  });
  const best = Math.max(...scores, Math.min(asked.length, 1));
  return LAMP_IDS.filter((_, at) => scores[at] === best);
}
