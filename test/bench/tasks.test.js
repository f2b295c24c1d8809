import { expect, test } from "vitest";
import { chart } from "../../bench/chart";
import { LONG_CHAT } from "../../bench/fixtures";
import { markdown } from "../../bench/report";
import { faultOf, openShop, taskNamed, TASKS } from "../../bench/tasks";

const turn = (text, ...calls) => ({
  moves: [...calls.map(([name, input = {}]) => ({ text: "", call: { name, input } })), { text }],
});
const add = (product, more) => ["add_to_cart", { product, ...more }];

const SOLUTIONS = {
  "one-call": [turn("Done.", ["set_currency", { currency: "EUR" }]), turn("Done.", add("desk"))],
  prose: [turn("I can find you a lamp.")],
  "two-things": [turn("Done.", add("mushroom", { color: "yellow" }), add("lantern", { quantity: 2 }))],
  "dependent-calls": [turn("Done.", ["search_products"], add("lantern"))],
  "long-result": [turn("It takes 3 days.", ["get_shipping_info"])],
  "long-history": [turn("Done.", add("globe"))],
  "forty-tools": [turn("Done.", ["set_theme", { theme: "dark" }])],
};

test.each(TASKS)("$id can be completed, and not by an empty claim", (task) => {
  expect(faultOf(task, SOLUTIONS[task.id])).toBeUndefined();
  expect(faultOf(task, [turn("Done.")])).toMatchObject({ at: 0 });
});

test("a wrong argument is a fault", () => {
  expect(faultOf(taskNamed("long-history"), [turn("Done.", add("desk"))]).reason).toContain("desk");
});

test("the tasks are as wide as their titles say", () => {
  expect(openShop(taskNamed("forty-tools")).tools()).toHaveLength(40);
  expect(LONG_CHAT).toHaveLength(60);
});

/** Every answer takes `seconds`, on the cold, the warm and the peer's side in turn. */
function sample(task, seconds, turns = SOLUTIONS[task]) {
  const [cold, warm, peer] = seconds.map((each) => ({
    ...{ loadMs: 1000, longestTaskMs: 0, processMiB: 100 },
    turns: turns.map((one) => ({
      ...one,
      ms: 1000 * each,
      sincePageLoadMs: 1000 * (each + 1),
      prompts: [{}],
    })),
  }));
  return { task, cold, warm, peer };
}

const resultsOf = (...samples) => ({
  conditions: {},
  visit: { threads: 1, idleMiB: 1, stages: {}, stops: [{ runMs: 1, workerMs: 1600 }] },
  samples,
});
const reportOf = (...samples) => markdown(resultsOf(...samples)).replace(/ +/g, " ");

test("a ratio is of medians, and the geometric means are held against the targets", () => {
  const report = reportOf(
    ...[9, 1, 2].map((warm) => sample("long-result", [8, warm, 16])),
    sample("forty-tools", [4, 1, 32]),
    sample("prose", [1, 1, 3.99]),
  );
  expect(report).toContain("| A long result | 3 | 16.0 s (16.0–16.0) | 2.00 s (1.00–9.00) |");
  expect(report).toContain("| Geometric mean, 2 of 2 tasks | | | | | 16.0× | 4.0× |");
  expect(report).toContain("warm: the lowest | 10× or more | 8.0× | **no** |");
  expect(report).toContain("A prose answer, warm | 4× or more | 3.9× | **no** |");
  expect(report).toContain("Load from disk | 1× or more | 1.0× | yes |");
  expect(report).toContain("| 1600 ms | **no** |");
});

test("a task that we got wrong in any round is named, and left out of the means", () => {
  const samples = [
    sample("forty-tools", [1, 1, 50]),
    sample("forty-tools", [1, 1], [turn("No.")]),
    sample("one-call", [5, 2, 10], [SOLUTIONS["one-call"][0], turn("No.")]),
  ];
  const report = reportOf(...samples);
  expect(report).toMatch(/- A page with 40 tools: asked .*, it called nothing, and replied "No."/);
  expect(report).toContain("- The follow-up alone: ");
  expect(report).toContain("| Geometric mean, 1 of 3 tasks | | | | | 5.0× | 2.0× |");
  expect(chart(resultsOf(...samples))).toMatch(/40 tools<[^]*?not counted/);
});
