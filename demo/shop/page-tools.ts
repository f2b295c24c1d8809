import { COLORS, LAMP_IDS, LAMPS, price, type Color, type LampId } from "./catalogue";
import { totalOf, type ShopState } from "./state";
import { oneOf, takes, type ShopTool } from "./tool";

/** The tools that come and go with the page. */
export function pageTools({ page, cart }: ShopState): readonly ShopTool[] {
  if (page.name === "product") return productTools(page.product);
  return page.name === "cart" && cart.length > 0 ? CART_TOOLS : [];
}

function productTools(product: LampId): ShopTool[] {
  const { name, material, centimetres } = LAMPS[product];
  return [
    {
      name: "choose_color",
      description: "Choose the color of this lamp.",
      inputSchema: takes({ color: oneOf(COLORS) }),
      run: ({ colors }, { color }: { color: Color }) => ({
        colors: { ...colors, [product]: color },
        text: `The ${name} is now ${color}.`,
      }),
    },
    {
      name: "get_details",
      description: "Get the size and material of this lamp.",
      inputSchema: takes(),
      annotations: { readOnlyHint: true },
      run: () => ({ text: `The ${name} is ${centimetres} cm tall and made of ${material}.` }),
    },
  ];
}

const CART_TOOLS: readonly ShopTool[] = [
  {
    name: "remove_from_cart",
    description: "Remove a lamp from the cart.",
    inputSchema: takes({ product: oneOf(LAMP_IDS), color: oneOf(COLORS) }, ["product"]),
    run({ cart }, { product, color }: { product: LampId; color?: Color }) {
      const rest = cart.filter((line) => line.product !== product || line.color !== (color ?? line.color));
      const name = color ? `${color} ${LAMPS[product].name}` : LAMPS[product].name;
      return rest.length < cart.length
        ? { cart: rest, text: `Removed the ${name} from the cart.` }
        : { isError: true, text: `There is no ${name} in the cart.` };
    },
  },
  {
    name: "place_order",
    description: "Check out and pay for the cart.",
    inputSchema: takes(),
    annotations: { consequentialHint: true },
    run: ({ cart, orders, currency }) => ({
      cart: [],
      orders: [...orders, cart],
      text: `The order is placed. The total was ${price(totalOf(cart), currency)}.`,
    }),
  },
];
