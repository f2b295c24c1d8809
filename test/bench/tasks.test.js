import { expect, test } from "vitest";
import { chart } from "../../bench/chart";
import { LONG_CHAT } from "../../bench/fixtures";
import { meanRatio, textReport } from "../../bench/report";
import { faultOf, openShop, taskNamed, TASKS } from "../../bench/tasks";

const turn = (text, calls = {}) => ({
  moves: [...Object.entries(calls).map(([name, input]) => ({ text: "", call: { name, input } })), { text }],
});
const add = (product) => ({ add_to_cart: { product } });
const DARK = [turn("Done.", { set_theme: { theme: "dark" } })];

const SOLUTIONS = {
  "one-call": DARK,
  "three-calls": [
    turn("Done.", {
      open_product: { product: "globe" },
      choose_color: { product: "globe", color: "red" },
      ...add("globe"),
    }),
  ],
  "follow-up": [turn("Done.", add("desk")), turn("Done.", add("globe"))],
  "long-result": [turn("It takes 3 days.", { get_shipping_info: {} })],
  "forty-tools": [turn("Done.", { set_currency: { currency: "EUR" } })],
  "long-history": DARK,
  prose: [turn("I am the assistant.")],
};

test.each(TASKS)("$id can be completed, and not by an empty claim", (task) => {
  expect(faultOf(task, SOLUTIONS[task.id])).toBeUndefined();
  expect(faultOf(task, [turn("Done.")])).toBeDefined();
});

test("a wrong argument is a fault", () => {
  expect(faultOf(taskNamed("one-call"), [turn("Done.", { set_theme: { theme: "light" } })])).toContain(
    "light",
  );
});

test("the tasks are as wide as their titles say", () => {
  expect(openShop(taskNamed("forty-tools")).tools()).toHaveLength(40);
  expect(LONG_CHAT).toHaveLength(60);
});

test("a task that we got wrong is named, and left out of the ratios", () => {
  const run = { loadMs: 1, turns: [{ firstPartMs: 1, endMs: 1 }], heapMiB: 1 };
  const match = (task, more) => ({ task, title: task, start: "cold", ours: run, ...more });
  const peer = { ...run, dtype: "q8", offer: "all at once" };
  const matches = [
    match("a", { peer, ratio: 2 }),
    match("b", { peer, ratio: 8 }),
    match("<c>", { fault: "it slept" }),
  ];
  const ratios = { cold: meanRatio(matches, "cold"), warm: meanRatio(matches, "warm") };
  const report = { conditions: {}, threads: 1, peerDtypes: ["q8"], matches, ratios };
  expect(textReport(report)).toContain("Not counted: <c>, cold, as it slept.");
  expect(textReport(report)).toContain("4.0× cold, over 2 of 3 tasks");
  expect(chart(report)).toMatch(/&lt;c>[^]*not completed/);
});
