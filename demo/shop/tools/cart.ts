import {
  countOf,
  describeLines,
  linesOf,
  MAX_QUANTITY,
  merged,
  totalOf,
  withinLimit,
  type Cart,
} from "../cart";
import { COLORS, LAMP_IDS, LAMPS, price, type Color, type LampId } from "../catalogue";
import type { ShopState } from "../state";
import { failure, oneOf, takes, type Outcome, type ShopTool } from "../tool";

interface Choice {
  readonly product: LampId;
  readonly color?: Color;
  readonly quantity?: number;
}

const PRODUCT = oneOf(LAMP_IDS);
const COLOR = oneOf(COLORS);
const choice = (minimum: number, required: string[]) =>
  takes({ product: PRODUCT, quantity: { type: "integer", minimum }, color: COLOR }, required);

const notInCart = (product: LampId, color?: Color) =>
  failure(`There is no ${color ? `${color} ` : ""}${LAMPS[product].name} in the cart.`);

const whichColor = (lines: Cart) => failure(`The cart has ${describeLines(lines)}. Which color is meant?`);

function withCart(lines: Cart, outcome: Outcome): Outcome {
  const cart = merged(lines);
  return cart.every(withinLimit)
    ? { ...outcome, cart }
    : failure(`The limit is ${MAX_QUANTITY} of each lamp.`);
}

function add(
  { cart, colors }: ShopState,
  { product, color = colors[product], quantity = 1 }: Choice,
): Outcome {
  const line = { product, quantity, color };
  const before = countOf(linesOf(cart, product, color));
  const sum = before > 0 ? ` That makes ${before + quantity}.` : "";
  return withCart([...cart, line], {
    colors: { ...colors, [product]: color },
    text: `Added ${describeLines([line])} to the cart.${sum}`,
  });
}

function remove({ cart }: ShopState, { product, color, quantity = Infinity }: Choice): Outcome {
  const lines = linesOf(cart, product, color);
  const [line] = lines;
  if (!line) return notInCart(product, color);
  if (quantity >= countOf(lines)) {
    const rest = cart.filter((each) => !lines.includes(each));
    return { cart: rest, text: `Removed ${describeLines(lines)} from the cart.` };
  }
  if (lines.length > 1) return whichColor(lines);
  const left = line.quantity - quantity;
  return {
    cart: cart.with(cart.indexOf(line), { ...line, quantity: left }),
    text: `Removed ${describeLines([{ ...line, quantity }])} from the cart. That leaves ${left}.`,
  };
}

function setQuantity(state: ShopState, { product, color, quantity }: Choice & { quantity: number }): Outcome {
  if (quantity === 0) return remove(state, { product, color });
  const lines = linesOf(state.cart, product, color);
  const [line] = lines;
  if (!line) return add(state, { product, color, quantity });
  if (lines.length > 1) return whichColor(lines);
  const changed = { ...line, quantity };
  return withCart(state.cart.with(state.cart.indexOf(line), changed), {
    text: `The cart now has ${describeLines([changed])}.`,
  });
}

/** One tool serves the page and the cart, so that "make it green" is the same call before and after adding. */
function chooseColor(
  { cart, colors }: ShopState,
  { product, color, from }: { product: LampId; color: Color; from?: Color },
): Outcome {
  const shown = { ...colors, [product]: color };
  if (linesOf(cart, product).length === 0)
    return { colors: shown, text: `The ${LAMPS[product].name} is now ${color}.` };
  const lines = linesOf(cart, product, from);
  if (lines.length === 0) return notInCart(product, from);
  const painted = cart.map((line) => (lines.includes(line) ? { ...line, color } : line));
  return withCart(painted, {
    colors: shown,
    text: `The cart now has ${describeLines(linesOf(merged(painted), product))}.`,
  });
}

export const CART_TOOLS: readonly ShopTool[] = [
  {
    name: "add_to_cart",
    description: "Add a lamp to the cart.",
    inputSchema: choice(1, ["product"]),
    run: add,
  },
  {
    name: "set_quantity",
    description: "Set how many are in the cart.",
    inputSchema: choice(0, ["product", "quantity"]),
    run: setQuantity,
  },
  {
    name: "remove_from_cart",
    description: "Take a lamp out of the cart.",
    inputSchema: choice(1, ["product"]),
    run: remove,
  },
  {
    name: "choose_color",
    description: "Change a lamp's color, in the cart too.",
    inputSchema: takes({ product: PRODUCT, color: COLOR, from: COLOR }, ["product", "color"]),
    run: chooseColor,
  },
  {
    name: "open_cart",
    description: "Show the cart and its total.",
    inputSchema: takes(),
    annotations: { readOnlyHint: true },
    run: ({ cart, currency }) => ({
      page: { name: "cart" },
      text:
        cart.length > 0
          ? `The cart has ${describeLines(cart)}. The total is ${price(totalOf(cart), currency)}.`
          : "The cart is empty.",
    }),
  },
  {
    name: "empty_cart",
    description: "Remove everything from the cart.",
    inputSchema: takes(),
    annotations: { consequentialHint: true },
    run: ({ cart }) => ({
      cart: [],
      text: cart.length > 0 ? "The cart is now empty." : "The cart was already empty.",
    }),
  },
];
