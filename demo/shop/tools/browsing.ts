import { COLORS, LAMP_IDS, LAMPS, price, type Color, type Currency, type LampId } from "../catalogue";
import { findLamps } from "../search";
import { oneOf, takes, type ShopTool } from "../tool";

function summary(product: LampId, currency: Currency): string {
  const { name, dollars, centimetres } = LAMPS[product];
  return `${name} (${price(dollars, currency)}, ${centimetres} cm)`;
}

export const BROWSING_TOOLS: readonly ShopTool[] = [
  {
    name: "search_products",
    description: "List lamps, or search them.",
    inputSchema: takes({ query: { type: "string" } }, []),
    annotations: { readOnlyHint: true },
    run({ currency }, { query = "" }: { query?: string }) {
      // Sorted here, because a small model cannot find the lowest of six prices.
      const found = findLamps(query).map((product) => summary(product, currency));
      const lead = found.length > 1 ? "Found, cheapest first" : "Found";
      return {
        page: { name: "lamps", query },
        text: found.length > 0 ? `${lead}: ${found.join(", ")}.` : "No lamps match.",
      };
    },
  },
  {
    name: "open_product",
    description: "Show a lamp and its details.",
    inputSchema: takes({ product: oneOf(LAMP_IDS), color: oneOf(COLORS) }, ["product"]),
    annotations: { readOnlyHint: true },
    run({ currency, colors }, { product, color = colors[product] }: { product: LampId; color?: Color }) {
      const { name, dollars, centimetres, material, kind, room } = LAMPS[product];
      return {
        page: { name: "product", product },
        colors: { ...colors, [product]: color },
        text:
          `Showing the ${name} in ${color}: ${price(dollars, currency)}, ${centimetres} cm tall, ${material}. ` +
          `A ${kind} lamp for the ${room}, sold in ${COLORS.join(", ")}.`,
      };
    },
  },
];

/** Offered only on a lamp's own page. */
export const reviewsTool = (product: LampId): ShopTool => ({
  name: "get_reviews",
  description: "Read this lamp's reviews.",
  inputSchema: takes(),
  annotations: { readOnlyHint: true },
  run() {
    const { name, stars, review } = LAMPS[product];
    return { text: `The ${name} has ${stars} stars out of 5. A buyer says: "${review}"` };
  },
});
