import { LAMPS, type Color, type LampId } from "./catalogue";

export interface CartLine {
  readonly product: LampId;
  readonly color: Color;
  readonly quantity: number;
}

/** One line for each lamp and color. */
export type Cart = readonly CartLine[];

export const MAX_QUANTITY = 99;

/** A lamp's lines: all of them, or the one of `color`. */
export const linesOf = (cart: Cart, product: LampId, color?: Color): Cart =>
  cart.filter((line) => line.product === product && line.color === (color ?? line.color));

export const countOf = (lines: Cart) => lines.reduce((sum, { quantity }) => sum + quantity, 0);

export const totalOf = (lines: Cart) =>
  lines.reduce((sum, { product, quantity }) => sum + LAMPS[product].dollars * quantity, 0);

/** Joins the lines of the same lamp and color, in the place of the first, and drops empty ones. */
export const merged = (lines: Cart): Cart =>
  lines.flatMap((line) => {
    const same = linesOf(lines, line.product, line.color);
    const quantity = countOf(same);
    return line === same[0] && quantity > 0 ? [{ ...line, quantity }] : [];
  });

export const withinLimit = ({ quantity }: CartLine) => quantity <= MAX_QUANTITY;

const describeLine = ({ quantity, color, product }: CartLine) =>
  `${quantity} ${color} ${LAMPS[product].name}${quantity === 1 ? "" : "s"}`;

export const describeLines = (lines: Cart) => lines.map(describeLine).join(", ");
