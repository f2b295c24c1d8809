import type { AgentMessage, ToolDescriptor } from "@webmcp-agents/local-agent";
import { LAMPS, price } from "../demo/shop/catalogue";
import { takes } from "../demo/shop/tool";

export interface Said {
  readonly role: "user" | "assistant";
  readonly text: string;
}

export const toMessage = ({ role, text }: Said, at: number): AgentMessage => ({
  id: `m${at}`,
  role,
  parts: [{ type: "text", text }],
});

const lamps = Object.values(LAMPS);

/** A page of small print, some 2,800 characters long, with one line on delivery in the middle. */
export const SMALL_PRINT = lamps
  .flatMap(({ name, material, centimetres, blurb }) => [
    `The ${name} is made of ${material} and stands ${centimetres} cm tall. ${blurb} ` +
      `It travels in a recycled box with paper padding, and its bulb is packed separately.`,
    `Unplug the ${name} and let it cool before you clean it with a dry cloth. ` +
      `Its switch, cord and socket are under warranty for two years. Keep the receipt, because a repair needs ` +
      `proof of purchase. Scratches and worn bulbs are not covered.`,
  ])
  .toSpliced(lamps.length, 0, "Delivery is free and takes 3 days.")
  .join("\n");

const ACCOUNT_PARTS = [
  "address",
  "reminder",
  "review",
  "wishlist",
  "room plan",
  "gift note",
  "ticket",
  "photo",
];

/** 27 tools for a visitor's account, which bring the shop's home page to 40. */
export const ACCOUNT_TOOLS: ToolDescriptor[] = ACCOUNT_PARTS.flatMap((part) => {
  const [id, text] = [{ type: "integer" }, { type: "string" }];
  const inputs = { get: { id }, create: { text }, edit: { id, text }, archive: { id } };
  return Object.entries(inputs).map(([verb, input]) => ({
    name: `${verb}_${part.replace(" ", "_")}`,
    description: `${verb[0]!.toUpperCase()}${verb.slice(1)} one ${part} in the account.`,
    inputSchema: takes(input),
  }));
}).slice(0, 27);

/** 30 questions and their answers. */
export const LONG_CHAT: Said[] = lamps
  .flatMap(({ name, dollars, material, centimetres, color, kind }) => [
    [`How much is the ${name}?`, `It costs ${price(dollars, "USD")}.`],
    ["What is it made of?", `It is made of ${material}.`],
    ["How tall is it?", `It is ${centimetres} cm tall.`],
    ["What color is it?", `It is ${color}.`],
    ["What kind of lamp is it?", `It is a ${kind} lamp.`],
  ])
  .flatMap(([question, answer]) => [
    { role: "user", text: question! },
    { role: "assistant", text: answer! },
  ]);
