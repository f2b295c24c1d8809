export interface Lamp {
  readonly name: string;
  readonly kind: "table" | "ceiling" | "floor";
  readonly room: string;
  readonly dollars: number;
  readonly material: string;
  readonly centimetres: number;
  readonly color: Color;
  readonly blurb: string;
  readonly stars: number;
  readonly review: string;
  /** Other words that shoppers search for it by. */
  readonly tags: string;
}

export const COLORS = ["red", "green", "blue", "yellow"] as const;
export type Color = (typeof COLORS)[number];

export const LAMPS = {
  mushroom: {
    name: "Mushroom lamp",
    kind: "table",
    room: "bedroom",
    dollars: 80,
    material: "blown glass",
    centimetres: 28,
    color: "red",
    blurb: "A low dome that keeps its light on the bedside table and out of your eyes.",
    stars: 4.8,
    review: "Soft enough to fall asleep by.",
    tags: "bedside bed nightstand night dome",
  },
  globe: {
    name: "Globe lamp",
    kind: "table",
    room: "hallway",
    dollars: 60,
    material: "opal glass",
    centimetres: 24,
    color: "blue",
    blurb: "A small moon on a stoneware foot, bright enough to find the stairs by.",
    stars: 4.6,
    review: "A lovely glow to come home to.",
    tags: "hall stairs round ball moon sphere",
  },
  desk: {
    name: "Desk lamp",
    kind: "table",
    room: "office",
    dollars: 120,
    material: "enamelled steel",
    centimetres: 52,
    color: "green",
    blurb: "Two joints and a heavy base. It stays wherever you point it.",
    stars: 4.7,
    review: "The arm never sags.",
    tags: "study work metal adjustable reading",
  },
  pendant: {
    name: "Pendant lamp",
    kind: "ceiling",
    room: "dining room",
    dollars: 140,
    material: "spun aluminium",
    centimetres: 22,
    color: "yellow",
    blurb: "Hang it low over the table and dinner lasts an hour longer.",
    stars: 4.5,
    review: "Easy to hang.",
    tags: "kitchen dinner hanging metal aluminum",
  },
  lantern: {
    name: "Paper lantern",
    kind: "ceiling",
    room: "nursery",
    dollars: 40,
    material: "mulberry paper",
    centimetres: 45,
    color: "red",
    blurb: "It folds flat, weighs less than an apple and softens a whole room.",
    stars: 4.4,
    review: "Bigger and softer than I expected.",
    tags: "kids children baby hanging",
  },
  tripod: {
    name: "Tripod lamp",
    kind: "floor",
    room: "living room",
    dollars: 220,
    material: "oak and linen",
    centimetres: 150,
    color: "blue",
    blurb: "Three oak legs and a pleated shade, for the corner with the good chair.",
    stars: 4.9,
    review: "The best thing in the house.",
    tags: "lounge standing wood wooden fabric reading",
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
