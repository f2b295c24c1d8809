import { describeLines, totalOf } from "../cart";
import { price } from "../catalogue";
import { failure, takes, type ShopTool } from "../tool";

export const ORDER_TOOLS: readonly ShopTool[] = [
  {
    name: "place_order",
    description: "Check out and pay.",
    inputSchema: takes(),
    annotations: { consequentialHint: true },
    run({ cart, orders, currency }) {
      if (cart.length === 0) return failure("There is nothing in the cart to order.");
      return {
        page: { name: "cart" },
        cart: [],
        orders: [...orders, cart],
        text: `The order is placed. The total was ${price(totalOf(cart), currency)}.`,
      };
    },
  },
  {
    name: "track_order",
    description: "Get the last order's status.",
    inputSchema: takes(),
    annotations: { readOnlyHint: true },
    run({ orders }) {
      const last = orders.at(-1);
      return {
        text: last ? `The order of ${describeLines(last)} is being packed.` : "There are no orders yet.",
      };
    },
  },
  {
    name: "get_shipping_info",
    description: "Get delivery, return and warranty terms.",
    inputSchema: takes(),
    annotations: { readOnlyHint: true },
    run: () => ({
      text: "Delivery is free worldwide and takes 3 days. Returns are free for 30 days. The warranty lasts 2 years.",
    }),
  },
];
