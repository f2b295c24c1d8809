import { filter, firstValueFrom } from "rxjs";
import { expect, test } from "vitest";
import { createAssistant } from "../../demo/chat/assistant";
import { createShop } from "../../demo/shop";
import { createLocalAdapter } from "../../src";
import { writeCall } from "../../src/agent/markup";

/** A shop that shows a cart with one lamp in it, and a model that gives `answers` in turn. */
function setUp(...answers) {
  const shop = createShop();
  shop.call({ name: "add_to_cart", input: { product: "desk" } });
  shop.call({ name: "open_cart", input: {} });
  const provider = {
    id: "scripted",
    label: "Scripted",
    availability: async () => ({ state: "available" }),
    prepare: async () => {},
    async generate() {
      const answer = answers.shift();
      if (answer instanceof Error) throw answer;
      return { text: typeof answer === "string" ? answer : writeCall(answer) };
    },
  };
  const assistant = createAssistant(createLocalAdapter({ providers: [provider] }), shop);
  const until = (holds) => firstValueFrom(assistant.chat$.pipe(filter(holds)));
  return { shop, assistant, until };
}

const callOf = ({ messages }) => messages.flatMap(({ parts }) => parts).find(({ type }) => type === "tool");
const ended = ({ running }) => !running;

test.each([
  ["Allow", (assistant, id) => assistant.decide(id, true), "done", 1],
  ["Decline", (assistant, id) => assistant.decide(id, false), "cancelled", 0],
  ["Stop", (assistant) => assistant.stop(), "cancelled", 0],
])("an order waits for the visitor, who presses %s (B6)", async (_, press, state, orders) => {
  const { shop, assistant, until } = setUp({ name: "place_order", arguments: {} }, "All right.");
  assistant.send("Place my order");
  const { id } = callOf(await until((chat) => callOf(chat)?.state === "awaiting-confirmation"));
  expect(shop.state().orders).toEqual([]);
  press(assistant, id);
  expect(callOf(await until(ended)).state).toBe(state);
  expect(shop.state().orders).toHaveLength(orders);
});

test("Retry carries on from the call that already ran (B9)", async () => {
  const add = { name: "add_to_cart", arguments: { product: "desk" } };
  const { shop, assistant, until } = setUp(add, new Error("Out of memory."), "Added.");
  assistant.send("Add another desk lamp");
  expect((await until(ended)).error).toBe("Out of memory.");
  assistant.retry();
  const { messages, error } = await until(ended);
  expect([messages.at(-1).parts, error]).toEqual([[{ type: "text", text: "Added." }], undefined]);
  expect(shop.state().cart).toMatchObject([{ quantity: 2 }]);
});
