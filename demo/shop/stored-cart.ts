import { Validator } from "@cfworker/json-schema";
import { merged, withinLimit, type Cart, type CartLine } from "./cart";
import { COLORS, LAMP_IDS } from "./catalogue";
import { oneOf, takes } from "./tool";

const KEY = "afterglow-cart";

const LINE = new Validator(
  takes({
    product: oneOf(LAMP_IDS),
    color: oneOf(COLORS),
    quantity: { type: "integer", minimum: 1 },
  }) as object,
);
const isLine = (value: unknown): value is CartLine => LINE.validate(value).valid;

/** The lines that still make sense. Storage may be blocked, damaged, or written when other lamps were sold. */
export function loadCart(): Cart {
  try {
    const stored: unknown = JSON.parse(localStorage.getItem(KEY) ?? "[]");
    return Array.isArray(stored) ? merged(stored.filter(isLine)).filter(withinLimit) : [];
  } catch {
    return [];
  }
}

export function saveCart(cart: Cart): void {
  try {
    localStorage.setItem(KEY, JSON.stringify(cart));
  } catch (cause) {
    console.warn("The cart could not be stored, so it will last only until the page closes.", cause);
  }
}
