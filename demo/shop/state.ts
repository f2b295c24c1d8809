import type { Cart } from "./cart";
import { LAMP_IDS, LAMPS, type Color, type Currency, type LampId } from "./catalogue";

export type Page =
  | { readonly name: "lamps"; readonly query: string }
  | { readonly name: "product"; readonly product: LampId }
  | { readonly name: "cart" };

export interface ShopState {
  readonly page: Page;
  readonly currency: Currency;
  readonly theme: "light" | "dark";
  /** The color that each lamp is shown in, and is added in unless another is named. */
  readonly colors: Readonly<Record<LampId, Color>>;
  readonly cart: Cart;
  readonly orders: readonly Cart[];
}

export const OPENING_STATE: ShopState = {
  page: { name: "lamps", query: "" },
  currency: "USD",
  theme: "light",
  colors: Object.fromEntries(LAMP_IDS.map((id) => [id, LAMPS[id].color])) as Record<LampId, Color>,
  cart: [],
  orders: [],
};

/** A visit that starts with `cart`. Its lamps are shown in their chosen colors, so that one more matches them. */
export const openingWith = (cart: Cart): ShopState => ({
  ...OPENING_STATE,
  colors: { ...OPENING_STATE.colors, ...Object.fromEntries(cart.map((line) => [line.product, line.color])) },
  cart,
});
