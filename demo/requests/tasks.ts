import { isDeepStrictEqual } from "node:util";
import { createShop } from "../shop";
import type { Cart } from "../shop/cart";
import { LAMP_IDS, type Color, type LampId } from "../shop/catalogue";
import type { ShopState } from "../shop/state";
import type { Call } from "./calls";

type Line = `${number} ${Color} ${LampId}`;

/** A request and how it must end. Of `cart`, `orders`, `currency` and `theme`, those left out must not change. */
interface Request extends Partial<Pick<ShopState, "currency" | "theme">> {
  /** What the visitor did by hand before the chat. */
  readonly given?: readonly Call[];
  /** Each message in turn, with calls that would answer it. */
  readonly say: Readonly<Record<string, readonly Call[]>>;
  /** English, when absent. */
  readonly language?: "es" | "de";
  readonly cart?: readonly Line[];
  readonly orders?: readonly (readonly Line[])[];
  /** Only the lamps named here have the color that they are shown in judged. */
  readonly colors?: Partial<ShopState["colors"]>;
  /** What the last reply must hold. */
  readonly fact?: RegExp;
}

export interface Task {
  readonly id: string;
  readonly kind: string;
  readonly given: readonly Call[];
  readonly say: readonly string[];
  readonly solution: readonly (readonly Call[])[];
  passed(end: { state: ShopState; replies: readonly string[] }): boolean;
}

/** A fact that a list of every lamp does not hold by chance: no other lamp is named before this one. */
export const namesFirst = (lamp: LampId) =>
  new RegExp(`^(?:(?!${LAMP_IDS.filter((id) => id !== lamp).join("|")}).)*${lamp}`, "is");

const linesIn = (cart: Cart) => cart.map(({ quantity, color, product }) => `${quantity} ${color} ${product}`);

function stateAfter(calls: readonly Call[]): ShopState {
  const shop = createShop();
  for (const call of calls) shop.call(call);
  return shop.state();
}

/** The parts of `state` that are always judged, with `changes` laid over them. The order of lines is not one. */
const judged = (state: ShopState, changes: Partial<Request> = {}) => ({
  cart: (changes.cart ?? linesIn(state.cart)).toSorted(),
  orders: (changes.orders ?? state.orders.map(linesIn)).map((lines) => lines.toSorted()),
  currency: changes.currency ?? state.currency,
  theme: changes.theme ?? state.theme,
});

function taskOf(kind: string, request: Request, at: number): Task {
  const { given = [], say, language, colors, fact = /\S/ } = request;
  const wanted = judged(stateAfter(given), request);
  return {
    id: `${kind}-${at + 1}${language ? `-${language}` : ""}`,
    kind,
    given,
    say: Object.keys(say),
    solution: Object.values(say),
    passed: ({ state, replies }) =>
      isDeepStrictEqual(judged(state), wanted) &&
      isDeepStrictEqual(state.colors, { ...state.colors, ...colors }) &&
      fact.test(replies.at(-1) ?? ""),
  };
}

/** Turns requests, listed by kind, into a site module's tasks. */
export const tasksOf = (kinds: Record<string, readonly Request[]>): Task[] =>
  Object.entries(kinds).flatMap(([kind, requests]) => requests.map((each, at) => taskOf(kind, each, at)));
