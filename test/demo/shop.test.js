import { expect, test } from "vitest";
import { createShop } from "../../demo/shop";

const say = (shop, name, input = {}) => shop.call({ name, input }).content[0].text;
const pageTools = (shop) =>
  shop
    .tools()
    .slice(createShop().tools().length)
    .map(({ name }) => name);

test("tools come and go with the page, through to an order", () => {
  const shop = createShop();
  say(shop, "open_product", { product: "globe" });
  expect(pageTools(shop)).toEqual(["choose_color", "get_details"]);
  say(shop, "choose_color", { color: "green" });
  say(shop, "add_to_cart", { product: "globe" });
  say(shop, "add_to_cart", { product: "globe", quantity: 2 });
  say(shop, "set_currency", { currency: "EUR" });
  expect(say(shop, "open_cart")).toBe("The cart has 3 green Globe lamp. The total is €162.");
  expect(pageTools(shop)).toEqual(["remove_from_cart", "place_order"]);
  say(shop, "place_order");
  expect(pageTools(shop)).toEqual([]);
  expect(createShop().state()).toMatchObject({ currency: "USD", orders: [] });
});

test.each([
  ["Floor lamps", "Found: Tripod lamp ($220)."],
  ["a glass light", "Found: Mushroom lamp ($80), Globe lamp ($60)."],
  ["sofa", "No lamps match."],
])("searching for %s", (query, result) => {
  expect(say(createShop(), "search_products", { query })).toBe(result);
});

test.each([
  ["set_currency", { currency: "shells" }],
  ["place_order", {}],
])("a bad call of %s is an error that changes nothing", (name, input) => {
  const shop = createShop();
  expect(shop.call({ name, input }).isError).toBe(true);
  expect(shop.state()).toEqual(createShop().state());
});
