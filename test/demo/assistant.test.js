import { expect, test } from "vitest";
import { optionsFor } from "../../demo/assistant";
import { createShop } from "../../demo/shop";
import { createChat } from "../../src/chat";
import { lastRead, runnable, until } from "../chat/support";
import { adapterOn, call, scripted } from "../contract/support";

function open(...script) {
  const shop = createShop();
  const provider = scripted(script);
  const tools = () =>
    shop.tools().map((tool) => ({ ...tool, execute: (input) => shop.call({ name: tool.name, input }) }));
  const chat = createChat({
    ...optionsFor(shop),
    adapter: adapterOn(provider),
    tools: [tools, runnable("stranger")],
  });
  return { shop, provider, chat, state: chat.state$.getValue };
}

test("B6: the shop's tools run unasked, but an order and another script's tool wait", async () => {
  const filling = [call("add_to_cart", { product: "desk" }), call("open_cart")];
  const { shop, chat, state } = open(...filling, call("place_order"), call("stranger"));
  chat.send("Order a desk lamp");
  await until(() => expect(state().approval.name).toBe("place_order"));
  expect(shop.state()).toMatchObject({ cart: [{ product: "desk" }], orders: [] });
  chat.approve(state().approval.id);
  await until(() => expect(state().approval.name).toBe("stranger"));
  expect(shop.state().orders).toHaveLength(1);
});

test("emptying the cart waits for approval, unless there is nothing to lose", async () => {
  const { shop, chat, state } = open(call("empty_cart"), "It was empty.", call("empty_cart"), "It is kept.");
  chat.send("Empty my cart");
  await until(() => expect(state().running).toBe(false));
  shop.call({ name: "add_to_cart", input: { product: "desk" } });
  chat.send("Empty my cart");
  await until(() => expect(state().approval.name).toBe("empty_cart"));
  chat.decline(state().approval.id);
  await until(() => expect(state().running).toBe(false));
  expect(shop.state().cart).toHaveLength(1);
});

test("B11: the model is told of a page only once the visitor has left the first", async () => {
  const { shop, provider, chat, state } = open("Yes.");
  chat.send("Hi");
  await until(() => expect(state().running).toBe(false));
  shop.call({ name: "open_cart", input: {} });
  chat.send("Empty?");
  await until(() =>
    expect(lastRead(provider)).toEqual([
      "Hi",
      "Yes.",
      "I am looking at my cart. My cart is empty.\n\nEmpty?",
    ]),
  );
});
