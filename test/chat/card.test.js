import { expect, test } from "vitest";
import { describeCall, failureText, outcomeOfCall } from "../../src/chat";
import { assistant, call, ok, tool, used, user } from "../contract/support";
import { open } from "./open";
import { runnable } from "./support";

/** The card of a call to `about`, after tools that returned `results`. */
function card(about, input, results = {}, wording = undefined) {
  const earlier = Object.entries(results).map(([name, result]) =>
    used(name, {}, { output: ok(typeof result === "string" ? result : JSON.stringify(result)) }),
  );
  const waiting = used(about.name, input, { state: "awaiting-confirmation" });
  const messages = [user("Go"), assistant(...earlier), { ...assistant(waiting), tools: [about] }];
  return describeCall(waiting, { messages }, wording);
}

const shown = (...given) => card(...given).fields.map(({ label, value }) => `${label}: ${value}`);
const taking = (properties, more) => tool("act", { inputSchema: { type: "object", properties, ...more } });

test.each([
  [
    { title: "Pay now", description: "Pays." },
    { title: "Pay now", description: "Pays.", changes: true },
  ],
  [{ description: "Pay the bill." }, { title: "Pay the bill", changes: true }],
  [{ annotations: { readOnlyHint: true } }, { title: "Pay bill", changes: false }],
  [
    { description: 7, inputSchema: "junk" },
    { title: "Pay bill", changes: true },
  ],
])("the heading of %j", (more, heading) => {
  expect(card(tool("pay_bill", more), {})).toEqual({ ...heading, fields: [] });
});

test("arguments are shown by their titles, and choices by theirs", () => {
  const about = taking(
    {
      n: { type: "integer", title: "Guests" },
      seat: {
        anyOf: [
          { const: "i", title: "Inside" },
          { const: "o", title: "Outside" },
        ],
        enum: ["i", "o"],
      },
      extras: { type: "array", items: { $ref: "#/$defs/Extra" } },
      only: { const: "x", title: "Kind" },
    },
    { $defs: { Extra: { title: "Extra", enum: ["c", "w"], enumNames: ["Cake", "Wine"] } } },
  );
  const input = { n: 0, seat: "o", extras: ["w", "c"], only: "x", highChair: false, note: null };
  expect(shown(about, input, {}, { "chat.no": "Nein" })).toEqual([
    "Guests: 0",
    "Seat: Outside",
    "Extras: Wine, Cake",
    "Kind: x",
    "High chair: Nein",
    "Note: None",
  ]);
});

test("nothing in a nested or long argument is hidden", () => {
  const long = "word ".repeat(500);
  expect(shown(taking({}), { lines: [{ size: "S" }, { size: "M" }], to: ["a, b", "c"], long })).toEqual([
    "Lines 1 › Size: S",
    "Lines 2 › Size: M",
    "To 1: a, b",
    "To 2: c",
    `Long: ${long}`,
  ]);
});

test("an id is shown as its record, with the id itself among the details", () => {
  const results = {
    search: {
      hits: [
        { id: "p1", name: "Arc" },
        { id: "p2", price: 40, name: "Globe" },
      ],
    },
  };
  const record = [
    { label: "Id", value: "p2" },
    { label: "Price", value: "40" },
  ];
  expect(card(taking({}), { product: "p2" }, results).fields).toEqual([
    { label: "Product", value: "Globe", record },
  ]);
});

const lamps = [{ id: 2, name: "Globe", quantity: 2 }];
const orders = [{ id: 2, title: "Order of May", customer_id: 9 }];

test.each([
  [
    "the kind that the argument names",
    { order_id: 2 },
    { list_orders: orders, list_lamps: lamps },
    "Order of May",
  ],
  ["the kind that the tool names", { id: 2 }, { list_orders: orders, list_lamps: lamps }, "Order of May"],
  ["no record of another kind", { order_id: 2 }, { list_lamps: lamps }, "2"],
  ["no record for a count", { quantity: 2 }, { list_orders: lamps }, "2"],
  ["no record that only points to it", { customer_id: 9 }, { list_orders: orders }, "9"],
  ["no record where two fit", { id: 2 }, { list_orders: [...orders, { id: 2, title: "Other" }] }, "2"],
  ["a line of prose", { ref: "s_4" }, { find: "s_41: 07:10\ns_4: 21:40" }, "s_4: 21:40"],
  [
    "the one of two long ids",
    { id: "1234567890123456789" },
    { find: '[{"id":1234567890123456788,"name":"A"},{"id":1234567890123456789,"name":"B"}]' },
    "B",
  ],
])("an id finds %s", (_, input, results, value) => {
  expect(card(tool("cancel_order"), input, results).fields[0].value).toBe(value);
});

const ASIDE = { type: "text", text: "Offer another.", annotations: { audience: ["assistant"] } };

test.each([
  [{ state: "awaiting-confirmation" }, "waiting", undefined],
  [{ state: "cancelled" }, "declined", undefined],
  [{ state: "done", output: ok("Paid") }, "done", undefined],
  [{ state: "error", error: "No stock" }, "failed", "No stock"],
  [
    { state: "error", output: { isError: true, content: [ASIDE, ...ok("No stock").content] } },
    "failed",
    "No stock",
  ],
  [
    { state: "error", output: { isError: true, content: [ASIDE, ...ok('{"error":"No stock"}').content] } },
    "failed",
    "No stock",
  ],
  [{ state: "error", error: 'Error [invalid_input]: Instance does not have "day".' }, "not-run", undefined],
  [
    { state: "error", error: "Error [unknown]: The call was interrupted, and may have taken effect." },
    "unknown",
    undefined,
  ],
])("what a visitor is told of %j", (more, outcome, text) => {
  const part = used("pay", {}, more);
  expect(outcomeOfCall(part)).toEqual(outcome);
  expect(failureText(part)).toEqual(text);
});

test("a tool that a description or a failure names is called by its title", async () => {
  const execute = () => ({ error: "Call log_in first." });
  const tools = [
    runnable("pay", { title: "Pay", description: "Pays what `view_cart` shows for my_shop.", execute }),
    runnable("view_cart", { title: "Your cart" }),
    runnable("log_in"),
  ];
  const { say, state, calls } = open([call("pay"), "No."], { tools, autoApprove: () => true });
  await say("Pay");
  expect(describeCall(calls()[0], state()).description).toBe("Pays what “Your cart” shows for my_shop.");
  expect(failureText(calls()[0], state())).toBe("Call “Log in” first.");
});
