import { CURRENCIES, findLamps, LAMP_IDS, LAMPS, price, type Currency, type LampId } from "./catalogue";
import { totalOf, withLine, type CartLine, type ShopState } from "./state";
import { oneOf, takes, type ShopTool } from "./tool";

const list = (lines: readonly CartLine[]) =>
  lines.map(({ quantity, color, product }) => `${quantity} ${color} ${LAMPS[product].name}`).join(", ");

/** The tools of every page. Those that move to another page do not claim to be read-only. */
export const LASTING_TOOLS: readonly ShopTool[] = [
  {
    name: "search_products",
    description: "Search for lamps.",
    inputSchema: takes({ query: { type: "string" } }),
    run({ currency }, { query }: { query: string }) {
      const found = findLamps(query).map((id) => `${LAMPS[id].name} (${price(LAMPS[id].dollars, currency)})`);
      return {
        page: { name: "lamps", query },
        text: found.length > 0 ? `Found: ${found.join(", ")}.` : "No lamps match.",
      };
    },
  },
  {
    name: "open_product",
    description: "Open the page of one lamp.",
    inputSchema: takes({ product: oneOf(LAMP_IDS) }),
    run: ({ currency }, { product }: { product: LampId }) => ({
      page: { name: "product", product },
      text: `The ${LAMPS[product].name} is on screen. It costs ${price(LAMPS[product].dollars, currency)}.`,
    }),
  },
  {
    name: "add_to_cart",
    description: "Add a lamp to the cart.",
    inputSchema: takes({ product: oneOf(LAMP_IDS), quantity: { type: "integer", minimum: 1, maximum: 9 } }, [
      "product",
    ]),
    run({ cart, colors }, { product, quantity = 1 }: { product: LampId; quantity?: number }) {
      const line = { product, quantity, color: colors[product] };
      return { cart: withLine(cart, line), text: `Added ${list([line])} to the cart.` };
    },
  },
  {
    name: "open_cart",
    description: "Show the cart, to change it or check out.",
    inputSchema: takes(),
    run: ({ cart, currency }) => ({
      page: { name: "cart" },
      text:
        cart.length > 0
          ? `The cart has ${list(cart)}. The total is ${price(totalOf(cart), currency)}.`
          : "The cart is empty.",
    }),
  },
  {
    name: "set_currency",
    description: "Change the currency of prices.",
    inputSchema: takes({ currency: oneOf(Object.keys(CURRENCIES)) }),
    run: (_, { currency }: { currency: Currency }) => ({
      currency,
      text: `Prices are now in ${CURRENCIES[currency].name}.`,
    }),
  },
  {
    name: "set_theme",
    description: "Turn on light or dark mode.",
    inputSchema: takes({ theme: oneOf(["light", "dark"]) }),
    run: (_, { theme }: Pick<ShopState, "theme">) => ({ theme, text: `The site is now in ${theme} mode.` }),
  },
  {
    name: "get_shipping_info",
    description: "Get delivery times and the return policy.",
    inputSchema: takes(),
    annotations: { readOnlyHint: true },
    run: () => ({ text: "Delivery is free and takes 3 days. Returns are free for 30 days." }),
  },
  {
    name: "track_order",
    description: "Get the status of the last order.",
    inputSchema: takes(),
    annotations: { readOnlyHint: true },
    run({ orders }) {
      const last = orders.at(-1);
      return { text: last ? `The order of ${list(last)} is being packed.` : "There are no orders yet." };
    },
  },
];
