import { createShop, INSTRUCTIONS } from "../shop";

// The shop as a site module, for `local-agent tune --site`. It is the page's own code, so the model is trained on
// the very tools, results and page notes that it will meet.

export const instructions = INSTRUCTIONS;

export function open() {
  const shop = createShop();
  return {
    get state() {
      return shop.state();
    },
    get tools() {
      return shop.tools();
    },
    call: (name: string, input: Record<string, unknown>) => shop.call({ name, input }),
    describePage: shop.describePage,
  };
}
