import { describe, expect, test } from "vitest";
import { createShop } from "../../demo/shop";

const say = (shop, name, input = {}) => shop.call({ name, input }).content[0].text;
const names = (tools) => tools.map(({ name }) => name);
const line = (quantity, color, product) => ({ product, color, quantity });
const MIXED = [line(2, "red", "globe"), line(1, "blue", "globe"), line(3, "green", "desk")];

test("reviews are offered only on a lamp's page, after the lasting tools", () => {
  const shop = createShop();
  const lasting = names(shop.tools());
  say(shop, "open_product", { product: "globe" });
  expect(names(shop.tools())).toEqual([...lasting, "get_reviews"]);
  expect(say(shop, "get_reviews")).toContain("Globe lamp has 4.6 stars");
  say(shop, "open_cart");
  expect(names(shop.tools())).toEqual(lasting);
});

test("a tool marked read-only leaves the cart, the orders and the settings alone", () => {
  const shop = createShop(MIXED);
  const before = { ...shop.state(), page: expect.anything() };
  const reading = names(shop.tools().filter(({ annotations }) => annotations?.readOnlyHint));
  expect(reading).toHaveLength(5);
  for (const name of reading) expect(shop.call({ name, input: { product: "desk" } }).isError).toBeFalsy();
  expect(shop.state()).toEqual(before);
});

test("an order is one call from any page, and is priced in the chosen currency", () => {
  const shop = createShop([line(3, "green", "globe")]);
  say(shop, "set_currency", { currency: "EUR" });
  expect(say(shop, "place_order")).toBe("The order is placed. The total was €162.");
  expect(shop.state()).toMatchObject({ cart: [], orders: [[line(3, "green", "globe")]] });
  expect(say(shop, "track_order")).toBe("The order of 3 green Globe lamps is being packed.");
  expect(shop.call({ name: "place_order", input: {} }).isError).toBe(true);
  expect(shop.state().orders).toHaveLength(1);
});

test.each([
  ["Floor lamps", "Found: Tripod lamp ($220, 150 cm)."],
  ["for the bedroom", "Found: Mushroom lamp ($80, 28 cm)."],
  ["a glass light", "Found, cheapest first: Globe lamp ($60, 24 cm), Mushroom lamp ($80, 28 cm)."],
  ["sofas and chairs", "No lamps match."],
])("searching for %s", (query, result) => {
  expect(say(createShop(), "search_products", { query })).toBe(result);
});

describe("a cart with two colors of one lamp", () => {
  test.each([
    [
      "add_to_cart",
      { product: "desk" },
      "Added 1 green Desk lamp to the cart. That makes 4.",
      "2 red, 1 blue, 4 green",
    ],
    [
      "set_quantity",
      { product: "desk", quantity: 1 },
      "The cart now has 1 green Desk lamp.",
      "2 red, 1 blue, 1 green",
    ],
    [
      "set_quantity",
      { product: "desk", quantity: 0 },
      "Removed 3 green Desk lamps from the cart.",
      "2 red, 1 blue",
    ],
    [
      "set_quantity",
      { product: "pendant", quantity: 2 },
      "Added 2 yellow Pendant lamps to the cart.",
      "2 red, 1 blue, 3 green, 2 yellow",
    ],
    [
      "remove_from_cart",
      { product: "globe" },
      "Removed 2 red Globe lamps, 1 blue Globe lamp from the cart.",
      "3 green",
    ],
    [
      "remove_from_cart",
      { product: "desk", quantity: 1 },
      "Removed 1 green Desk lamp from the cart. That leaves 2.",
      "2 red, 1 blue, 2 green",
    ],
    [
      "remove_from_cart",
      { product: "globe", color: "red", quantity: 5 },
      "Removed 2 red Globe lamps from the cart.",
      "1 blue, 3 green",
    ],
    [
      "choose_color",
      { product: "globe", color: "yellow" },
      "The cart now has 3 yellow Globe lamps.",
      "3 yellow, 3 green",
    ],
    [
      "choose_color",
      { product: "globe", color: "green", from: "red" },
      "The cart now has 2 green Globe lamps, 1 blue Globe lamp.",
      "2 green, 1 blue, 3 green",
    ],
    ["empty_cart", {}, "The cart is now empty.", ""],
  ])("%s %j says what happened", (name, input, result, cart) => {
    const shop = createShop(MIXED);
    expect(say(shop, name, input)).toBe(result);
    expect(
      shop
        .state()
        .cart.map(({ quantity, color }) => `${quantity} ${color}`)
        .join(", "),
    ).toBe(cart);
  });

  test.each([
    ["set_currency", { currency: "shells" }],
    ["get_reviews", {}],
    ["add_to_cart", { product: "desk", quantity: 0 }],
    ["add_to_cart", { product: "desk", quantity: 97 }],
    ["set_quantity", { product: "globe", quantity: 4 }],
    ["remove_from_cart", { product: "globe", quantity: 1 }],
    ["remove_from_cart", { product: "tripod" }],
    ["choose_color", { product: "desk", color: "blue", from: "red" }],
  ])("%s %j is an error that changes nothing", (name, input) => {
    const shop = createShop(MIXED);
    expect(shop.call({ name, input }).isError).toBe(true);
    expect(shop.state()).toEqual(createShop(MIXED).state());
  });
});

test("a lamp is added in the color last chosen, and showing another color leaves the cart alone", () => {
  const shop = createShop();
  say(shop, "choose_color", { product: "globe", color: "green" });
  say(shop, "add_to_cart", { product: "globe" });
  say(shop, "open_product", { product: "globe", color: "red" });
  say(shop, "add_to_cart", { product: "globe" });
  say(shop, "add_to_cart", { product: "globe", color: "yellow" });
  say(shop, "add_to_cart", { product: "globe" });
  expect(shop.state().cart).toEqual([
    line(1, "green", "globe"),
    line(1, "red", "globe"),
    line(2, "yellow", "globe"),
  ]);
});

test("one more of a lamp from an earlier visit has that lamp's color", () => {
  const shop = createShop([line(1, "yellow", "desk")]);
  say(shop, "add_to_cart", { product: "desk" });
  expect(shop.state().cart).toEqual([line(2, "yellow", "desk")]);
});

test("the page note names the page and the cart, and says so when the visitor is back at the start", () => {
  const shop = createShop();
  expect(shop.describePage(undefined)).toBeUndefined();
  expect(shop.describePage("I am looking at my cart.")).toBe(
    "I am looking at the list of lamps. My cart is empty.",
  );
  say(shop, "add_to_cart", { product: "desk", quantity: 2 });
  say(shop, "open_product", { product: "globe" });
  expect(shop.describePage(undefined)).toBe(
    "I am looking at the Globe lamp. My cart has 2 green Desk lamps.",
  );
});
