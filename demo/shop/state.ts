import { LAMP_IDS, LAMPS, type Color, type Currency, type LampId } from "./catalogue";

export type Page =
  | { readonly name: "lamps"; readonly query: string }
  | { readonly name: "product"; readonly product: LampId }
  | { readonly name: "cart" };

export interface CartLine {
  readonly product: LampId;
  readonly color: Color;
  readonly quantity: number;
}

export interface ShopState {
  readonly page: Page;
  readonly currency: Currency;
  readonly theme: "light" | "dark";
  readonly colors: Readonly<Record<LampId, Color>>;
  readonly cart: readonly CartLine[];
  readonly orders: readonly (readonly CartLine[])[];
}

export const OPENING_STATE: ShopState = {
  page: { name: "lamps", query: "" },
  currency: "USD",
  theme: "light",
  colors: Object.fromEntries(LAMP_IDS.map((id) => [id, LAMPS[id].color])) as Record<LampId, Color>,
  cart: [],
  orders: [],
};

export function withLine(cart: readonly CartLine[], added: CartLine): CartLine[] {
  const same = cart.find(({ product, color }) => product === added.product && color === added.color);
  if (!same) return [...cart, added];
  return cart.map((line) => (line === same ? { ...line, quantity: line.quantity + added.quantity } : line));
}

export const totalOf = (lines: readonly CartLine[]) =>
  lines.reduce((sum, { product, quantity }) => sum + LAMPS[product].dollars * quantity, 0);
