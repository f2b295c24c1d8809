import { CURRENCIES, type Currency } from "../catalogue";
import type { ShopState } from "../state";
import { oneOf, takes, type ShopTool } from "../tool";

export const SETTING_TOOLS: readonly ShopTool[] = [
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
];
