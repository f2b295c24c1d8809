import type { Color, Currency, LampId } from "../shop/catalogue";
import type { ShopState } from "../shop/state";

// Short names for the shop's calls, so that a request stays a few lines long.

export interface Call {
  readonly name: string;
  readonly input: Record<string, unknown>;
}

const call = (name: string, input: object = {}): Call => ({
  name,
  input: Object.fromEntries(Object.entries(input).filter(([, value]) => value !== undefined)),
});

export const search = (query?: string) => call("search_products", { query });
export const show = (product: LampId, color?: Color) => call("open_product", { product, color });
export const add = (product: LampId, quantity?: number, color?: Color) =>
  call("add_to_cart", { product, quantity, color });
export const remove = (product: LampId, quantity?: number, color?: Color) =>
  call("remove_from_cart", { product, quantity, color });
export const quantity = (product: LampId, quantity: number, color?: Color) =>
  call("set_quantity", { product, quantity, color });
export const paint = (product: LampId, color: Color, from?: Color) =>
  call("choose_color", { product, color, from });
export const currency = (currency: Currency) => call("set_currency", { currency });
export const theme = (theme: ShopState["theme"]) => call("set_theme", { theme });

export const REVIEWS = call("get_reviews");
export const CART = call("open_cart");
export const EMPTY = call("empty_cart");
export const ORDER = call("place_order");
export const TRACK = call("track_order");
export const TERMS = call("get_shipping_info");
