import type { ToolDescriptor, ToolOutput } from "@webmcp-agents/local-agent";
import { createShop } from "../demo/shop";
import { OPENING_STATE, type ShopState } from "../demo/shop/state";
import { ACCOUNT_TOOLS, LONG_CHAT, SMALL_PRINT, type Said } from "./fixtures";
import type { Call, Turn } from "./run";

interface Request {
  readonly say: string;
  /** How the shop must then differ from a fresh one. What is merely on show does not count. */
  readonly changes?: Partial<ShopState>;
  /** What the reply must hold. */
  readonly reply?: RegExp;
}

export interface Task {
  readonly id: string;
  readonly title: string;
  readonly requests: readonly Request[];
  /** It must be answered with no call. Every other task needs one. */
  readonly prose?: boolean;
  readonly history?: readonly Said[];
  readonly moreTools?: readonly ToolDescriptor[];
  /** Texts that replace the results of the shop's tools, by name. */
  readonly results?: Record<string, string>;
}

/**
 * Each request was written before any model saw it. Do not reword one so that it passes.
 * The peer's slowest come last, so that a run that is stopped early loses the fewest samples.
 */
export const TASKS: readonly Task[] = [
  {
    id: "one-call",
    title: "One call",
    requests: [
      { say: "can i see the prices in euros?", changes: { currency: "EUR" } },
      {
        say: "great, I'll take the desk lamp",
        changes: { currency: "EUR", cart: [{ product: "desk", quantity: 1, color: "green" }] },
      },
    ],
  },
  {
    id: "prose",
    title: "A prose answer",
    prose: true,
    requests: [{ say: "hi! what can you help me with?", reply: /lamp|cart|order|product|shop/i }],
  },
  {
    id: "two-things",
    title: "Two things at once",
    requests: [
      {
        say: "I'd like two paper lanterns and a yellow mushroom lamp please",
        changes: {
          cart: [
            { product: "lantern", quantity: 2, color: "red" },
            { product: "mushroom", quantity: 1, color: "yellow" },
          ],
        },
      },
    ],
  },
  {
    id: "dependent-calls",
    title: "Dependent calls",
    requests: [
      {
        say: "put your cheapest lamp in my basket",
        changes: { cart: [{ product: "lantern", quantity: 1, color: "red" }] },
      },
    ],
  },
  {
    id: "long-result",
    title: "A long result",
    results: { get_shipping_info: SMALL_PRINT },
    requests: [{ say: "if I order today, how long until it arrives?", reply: /\b(3|three) days/i }],
  },
  {
    id: "long-history",
    title: "A 60-message history",
    history: LONG_CHAT,
    requests: [
      {
        say: "ok, I'll buy the globe one",
        changes: { cart: [{ product: "globe", quantity: 1, color: "blue" }] },
      },
    ],
  },
  {
    id: "forty-tools",
    title: "A page with 40 tools",
    moreTools: ACCOUNT_TOOLS,
    requests: [{ say: "could you make the site dark? it's late here", changes: { theme: "dark" } }],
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

const outcomeOf = ({ currency, theme, orders, cart }: ShopState) =>
  JSON.stringify([currency, theme, orders, cart.map((line) => Object.values(line).sort().join()).sort()]);

/** The first request that `turns` got wrong, and how. The calls are replayed on a fresh shop. */
export function faultOf(task: Task, turns: readonly Turn[]): { at: number; reason: string } | undefined {
  const shop = openShop(task);
  for (const [at, turn] of turns.entries()) {
    const { changes, reply = /\S/ } = task.requests[at]!;
    if (turn.error) return { at, reason: `it ended in an error: ${turn.error}` };
    const calls = callsOf([turn]);
    const made = calls.map(({ name, input }) => `${name} ${JSON.stringify(input)}`).join(", ") || "nothing";
    const right =
      calls.every((call) => !shop.call(call).isError) &&
      calls.length > 0 !== Boolean(task.prose) &&
      outcomeOf(shop.state()) === outcomeOf({ ...OPENING_STATE, ...changes });
    const text = turn.moves.at(-1)?.text ?? "";
    if (!right || !reply.test(text))
      return { at, reason: `it called ${made}, and replied ${JSON.stringify(text)}` };
  }
  return undefined;
}
