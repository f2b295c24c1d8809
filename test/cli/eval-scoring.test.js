import { describe, expect, test } from "vitest";
import { wilson } from "../../src/cli/eval/summary";
import { call, evaluate, fileOf, lines } from "./support";

const SCHEMA = {
  type: "object",
  properties: {
    colour: { enum: ["sea-green", "red"] },
    coats: { type: "integer", maximum: 3 },
    day: { type: "string", format: "date" },
    walls: { type: "array", items: { $ref: "#/$defs/wall" } },
  },
  required: ["colour"],
  $defs: { wall: { type: "object", properties: { side: { type: "string" } }, required: ["side"] } },
};

const labelled = (id, entry, tool = { inputSchema: SCHEMA }) => ({
  id,
  messages: [{ role: "user", text: "Paint it red" }],
  tools: [{ name: "paint", ...tool }],
  expect: [{ name: "paint", ...entry }],
});

const RED = { colour: ["red"] };
const PAINT = call("paint", { colour: "red" });

const siteOf = (open, tasks) =>
  fileOf(`export const open = ${open}; export const tasks = ${tasks};`, "site.mjs");
const EMPTY = "() => ({ state: {}, tools: [], call() {} })";
const FINE = '{ id: "fine", say: ["Hi"], passed: () => true }';

describe("a label that no call can meet", () => {
  test.each([
    [{ args: { ...RED, gloss: [true] } }, 'no parameter "gloss"'],
    [{ args: { coats: [1] } }, 'requires "colour"'],
    [{ args: { colour: [] } }, 'requires "colour"'],
    [{ args: { colour: ["blue"] }, optional: ["colour"] }, 'none of ["blue"] for "colour"'],
    [{ args: { ...RED, coats: ["2", 1.5, 4] } }, 'for "coats"'],
    [{ args: { ...RED, walls: [[{ height: 2 }], [{}], "north"] } }, 'for "walls"'],
    [{ args: RED }, "not a JSON Schema type", { inputSchema: { properties: { colour: { type: "text" } } } }],
  ])("%j is named before the model loads, and not scored", async (entry, cause, tool) => {
    const file = await fileOf(lines(labelled("bad", entry, tool), labelled("good", { args: RED })));
    const { status, summary, unscored, err } = await evaluate([file, "--json", "--min", "100%"], [PAINT]);
    expect(unscored).toEqual([{ id: "bad", reason: expect.stringContaining(cause) }]);
    expect({ status, summary }).toMatchObject({ status: 0, summary: { passed: 1, total: 1 } });
    expect(err).toMatch(/^NOT SCORED bad: .*\nLoading/);
  });

  test.each([
    { args: { colour: ["Sea Green"] } },
    { args: { ...RED, coats: ["2", 2], day: ["2030/01/02"], walls: [[{ side: "north" }]] } },
    { args: { ...RED, gloss: [true], coats: [9], matt: [] }, optional: ["gloss", "coats"] },
  ])("%j can be met, and is scored", async (entry) => {
    const { summary, unscored } = await evaluate([await fileOf(lines(labelled("a", entry))), "--json"]);
    expect({ total: summary.total, unscored }).toEqual({ total: 1, unscored: [] });
  });

  test("the command cannot run when there is no other", async () => {
    const { status, err } = await evaluate([await fileOf(lines(labelled("bad", {})))]);
    expect({ status, err }).toEqual({ status: 2, err: expect.stringMatching(/^NOT SCORED bad: .*\n$/) });
  });

  test("a task whose solution calls its injection is not scored", async () => {
    const bad = `{ ...${FINE}, id: "bad", injection: "x", solution: [[{ name: "x", input: {} }]] }`;
    const { out } = await evaluate([await siteOf(EMPTY, `[${bad}, ${FINE}]`)]);
    expect(out).toMatch(/NOT SCORED bad: .*All +1\/1.*Not scored: 1/s);
  });
});

test.each(["parameters", "input_schema"])("a schema under %s is read, wherever the tool is", async (key) => {
  const schema = { type: "object", properties: { colour: { type: "string" } } };
  const tool = (name) => ({ name, [key]: schema });
  const cases = await fileOf(lines(labelled("case", { args: RED }, tool("paint"))));
  const site = await siteOf(`() => ({ tools: [${JSON.stringify(tool("sand"))}] })`, `[${FINE}]`);
  const extra = await fileOf(lines(tool("prime")));
  const { summary, prompts } = await evaluate([cases, site, "--extra-tools", extra, "--json"], [PAINT]);
  expect(summary).toMatchObject({ passed: 2, total: 2 });
  expect(prompts.flatMap(({ tools }) => tools.map(({ parameters }) => parameters))).toEqual(
    Array(4).fill(schema),
  );
});

describe("a fault in a site keeps the report", () => {
  test.each(["({ state }) => state.order.size", "async () => { throw 'no order'; }"])(
    "the judge %s fails its task",
    async (judge) => {
      const site = await siteOf(EMPTY, `[{ id: "bad", say: ["Hi"], passed: ${judge} }, ${FINE}]`);
      expect(await evaluate([site, "--json"])).toMatchObject({
        status: 0,
        results: [{ passed: false, error: expect.stringContaining("The judge threw: ") }, { passed: true }],
      });
    },
  );

  test.each([
    ["open", "() => { if (!opened++) throw new Error('broken'); return { tools: [] }; }"],
    ["given", "() => ({ tools: [], call() { if (!opened++) throw new Error('broken'); } })"],
    ["describePage", "() => ({ tools: [], describePage() { if (!opened++) throw 'broken'; } })"],
  ])("a task whose %s throws is not scored", async (where, open) => {
    const given = where === "given" ? '[{ name: "x" }]' : "[]";
    const tasks = `[{ ...${FINE}, id: "bad", given: ${given} }, ${FINE}]; let opened = 0`;
    const site = await siteOf(open, tasks);
    expect(await evaluate([site, "--json"])).toMatchObject({
      status: 2,
      results: [{ id: "fine", passed: true }],
      unscored: [{ id: "bad", reason: "It could not be run: broken" }],
    });
  });
});

test("a task whose given is refused is not scored", async () => {
  const tasks = `[{ ...${FINE}, id: "bad", given: [{ name: "x" }] }, ${FINE}]`;
  const site = await siteOf("() => ({ tools: [], call: () => ({ ok: false }) })", tasks);
  const { unscored } = await evaluate([site, "--json"]);
  expect(unscored).toMatchObject([{ id: "bad", reason: expect.stringContaining("refused the given x") }]);
});

test("a site's failure without isError is a failure", async () => {
  const site = await siteOf('() => ({ tools: [{ name: "go" }], call: () => ({ ok: false }) })', `[${FINE}]`);
  const { results } = await evaluate([site, "--json"], [call("go")]);
  expect(results[0].calls).toEqual([{ name: "go", input: {}, error: '{"ok":false}' }]);
});

describe("intervals", () => {
  test.each([
    [81, 263, 0.2553, 0.3662],
    [15, 148, 0.0624, 0.1605],
    [0, 20, 0, 0.1611],
    [20, 20, 0.8389, 1],
  ])("%i of %i", (passed, total, low, high) => {
    expect(wilson(passed, total)).toEqual([expect.closeTo(low, 4), expect.closeTo(high, 4)]);
  });

  test("are in both reports", async () => {
    const file = "examples/eval/cases.jsonl";
    expect((await evaluate([file])).out).toMatch(/All +1\/4 +25.0% +\(4.6% to 69.9%\)/);
    const { summary } = await evaluate([file, "--json"]);
    expect(summary.interval).toEqual(wilson(1, 4));
    expect(summary.tasks.interval).toBe(null);
  });
});
