import type { ToolDescriptor, ToolOutput } from "@webmcp-agents/local-agent";
import { createShop } from "../demo/shop";
import { OPENING_STATE, type ShopState } from "../demo/shop/state";
import { ACCOUNT_TOOLS, LONG_CHAT, SMALL_PRINT, type Said } from "./fixtures";
import type { Call, Turn } from "./run";

export interface Task {
  readonly id: string;
  readonly title: string;
  readonly say: readonly string[];
  /** The tools that must be called, in order, and no others. */
  readonly calls: readonly string[];
  /** How the shop must differ at the end, apart from which page is open. */
  readonly changes?: Partial<ShopState>;
  /** What the last reply must hold. */
  readonly reply?: RegExp;
  readonly history?: readonly Said[];
  readonly moreTools?: readonly ToolDescriptor[];
  /** Texts that replace the results of the shop's tools, by name. */
  readonly results?: Record<string, string>;
  readonly quick?: boolean;
}

export const TASKS: readonly Task[] = [
  {
    id: "one-call",
    title: "One call",
    say: ["Turn on dark mode."],
    calls: ["set_theme"],
    changes: { theme: "dark" },
    quick: true,
  },
  {
    id: "three-calls",
    title: "Three dependent calls",
    say: ["Open the globe lamp, choose the color red, then add it to the cart."],
    calls: ["open_product", "choose_color", "add_to_cart"],
    changes: {
      colors: { ...OPENING_STATE.colors, globe: "red" },
      cart: [{ product: "globe", quantity: 1, color: "red" }],
    },
    quick: true,
  },
  {
    id: "follow-up",
    title: "A message and a follow-up",
    say: ["Add the desk lamp to the cart.", "Add the globe lamp too."],
    calls: ["add_to_cart", "add_to_cart"],
    changes: {
      cart: [
        { product: "desk", quantity: 1, color: "green" },
        { product: "globe", quantity: 1, color: "blue" },
      ],
    },
  },
  {
    id: "long-result",
    title: "A long result",
    say: ["How long does delivery take?"],
    calls: ["get_shipping_info"],
    results: { get_shipping_info: SMALL_PRINT },
    reply: /\b(3|three) days/i,
  },
  {
    id: "forty-tools",
    title: "A page with 40 tools",
    say: ["Change the currency to EUR."],
    calls: ["set_currency"],
    moreTools: ACCOUNT_TOOLS,
    changes: { currency: "EUR" },
  },
  {
    id: "long-history",
    title: "A 60-message history",
    say: ["Turn on dark mode."],
    calls: ["set_theme"],
    history: LONG_CHAT,
    changes: { theme: "dark" },
  },
  {
    id: "prose",
    title: "A prose answer",
    say: ["Hello! Who are you?"],
    calls: [],
    reply: /assistant/i,
  },
];

export const taskNamed = (id: string): Task => TASKS.find((task) => task.id === id)!;

/** A fresh shop, as `task` changes it. */
export function openShop({ moreTools = [], results = {} }: Task) {
  const shop = createShop();
  return {
    state: shop.state,
    tools: () => [...shop.tools(), ...moreTools],
    call(call: Call): ToolOutput {
      const text = results[call.name];
      return text ? { content: [{ type: "text", text }] } : shop.call(call);
    },
  };
}

export const callsOf = (turns: readonly Turn[]): Call[] =>
  turns.flatMap(({ moves }) => moves.flatMap(({ call }) => call ?? []));

/** Why `turns` do not complete `task`, or nothing if they do. The calls are replayed on a fresh shop. */
export function faultOf(task: Task, turns: readonly Turn[]): string | undefined {
  const error = turns.find((turn) => turn.error)?.error;
  if (error) return `it ended in an error: ${error}`;
  const calls = callsOf(turns);
  const made = calls.map(({ name, input }) => `${name} ${JSON.stringify(input)}`).join(", ") || "nothing";
  const shop = openShop(task);
  const failed = calls.filter((call) => shop.call(call).isError);
  const apartFromPage = (state: ShopState) => JSON.stringify({ ...state, page: null });
  const right =
    failed.length === 0 &&
    calls.map(({ name }) => name).join() === task.calls.join() &&
    apartFromPage(shop.state()) === apartFromPage({ ...OPENING_STATE, ...task.changes });
  if (!right) return `it called ${made}`;
  const reply = turns.at(-1)?.moves.at(-1)?.text ?? "";
  return (task.reply ?? /\S/).test(reply) ? undefined : `it replied ${JSON.stringify(reply)}`;
}
