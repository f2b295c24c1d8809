import * as v from "valibot";
import { describe, expect, it } from "vitest";
import { dataIn } from "../../src/shared/exact-json";
import { withLabels } from "../../src/agent/tools/label";
import { pageMessage } from "../../src/agent/results/page-message";
import { normaliseSchema, problemWith } from "../../src/agent/schema/normalise";
import { DEPARTED } from "../../src/chat/navigation";
import { ask, call, failed, namesOf, only, play, reader, tool } from "./support";

const PAY = tool("pay", { annotations: { consequentialHint: true } });
const TOOLS = [reader("find"), tool("add"), PAY];
const find = (values) => call("find", values);

/** Plays `script` on a page that gives each of `answers` in turn. */
const run = (script, answers, { said = "a, b", tools = TOOLS } = {}) =>
  play(script, ask(said, { tools, respond: () => answers.shift() }));

describe("a result that speaks of a failure", () => {
  it.each([
    { jobId: "j1", status: "failed", error: "Out of memory." },
    { order_id: 7, total: 20, status: "error" },
    { id: "p1", amount: 20, success: false },
    { name: "nightly", ok: false, minutes: 4 },
    { status: "failed", error: null },
    "ERROR: disk full\nERROR: disk full again",
  ])("is a lookup's answer when it is %j", async (answer) => {
    expect((await run([find(), "It failed."], [answer])).text).toBe("It failed.");
  });

  it.each([
    { id: 7, error: "Not found." },
    { status: "error", message: "Not found.", orderId: 7, requestId: "r1" },
    { status: "missing", error: "Not found.", orderId: 7 },
    { jsonrpc: "2.0", id: 1, error: { message: "Not found." } },
    { error: "Not found.", from: "Oslo", to: "Rome" },
  ])("is a lookup's failure when it is %j", async (answer) => {
    expect((await run([find(), "Here."], [answer])).text).toBe("I couldn't do “Find”: Not found.");
  });

  it.each(["failed", "error"])("is no failure when the call itself gave the status %j", async (status) => {
    expect((await run([call("add", { status }), "Marked."], [{ status }])).text).toBe("Marked.");
  });
});

describe("after a change that failed", () => {
  const add = (id) => call("add", { id });

  it("what the model offers next is kept, and its claims are not", async () => {
    const script = [add("a"), find(), "I added it. Do you want the blue one?"];
    expect((await run(script, [failed("Sold out."), "Blue"])).text).toBe(
      "I couldn't do “Add”: Sold out.\nDo you want the blue one?",
    );
  });

  it("the id that the error gave puts it right", async () => {
    const { text } = await run([add("a"), add("k7"), "Added."], [failed("Did you mean k7?"), ""]);
    expect(text).toBe("Added.");
  });

  it("another record does not put it right, even after a lookup", async () => {
    const script = [find(), add("k1"), find(), add("k2"), "Added."];
    const { text } = await run(script, ["k1", failed("Sold out."), "k2", ""]);
    expect(text).toBe("Added.\n\nI couldn't do “Add”: Sold out.");
  });

  it("a lookup with no mark does not make up for a payment that was taken back", async () => {
    const script = [call("pay", { id: "z9" }), find(), "I paid it."];
    expect((await run(script, ["80"], { tools: [tool("find"), PAY] })).text).not.toContain("I paid it.");
  });
});

it.each([
  ["add", "query", "Done", 1],
  ["add", "city", "Done", 1],
  ["add", "title", "Done", 2],
  ["add", "query", "Added to b", 2],
  ["pay", "id", "Done", 1],
  ["pay", "id", "Paid b", 2],
])("%s around two lookups by %s, answering %j, runs %i times", async (name, key, answer, times) => {
  const script = [find({ [key]: "b" }), call(name), find({ [key]: "a" }), call(name), "Done."];
  const { ran } = await run(script, ["One", answer, "Two", answer]);
  expect(namesOf(ran).filter((each) => each === name)).toHaveLength(times);
});

it("a result that is meant for the model is never quoted", async () => {
  expect((await run([call("add"), ""], [DEPARTED])).text).toBe("I did “Add”.");
  const { text, prompts } = await run([call("add"), call("pay"), "Paid."], [DEPARTED, failed("")]);
  expect(text).toBe("I did “Add”.\nI couldn't do “Pay”.");
  expect(prompts[1].messages.at(-1).content).toContain("another page");
});

it("a tool's name is replaced in text that has no spaces", () => {
  const named = (name) => (name === "log_in" ? { name, title: "ログイン" } : undefined);
  expect(withLabels("先にlog_inを実行", named)).toBe("先に“ログイン”を実行");
});

it("long text is read in linear time", () => {
  const began = performance.now();
  expect(dataIn(`{"html":"${'a=\\"b\\" '.repeat(50_000)}`)).toBeUndefined();
  expect(pageMessage(`No.${"\n".repeat(200_000)}Sorry.`)).toMatch(/^No/);
  expect(withLabels("a".repeat(200_000), () => undefined)).toHaveLength(200_000);
  expect(performance.now() - began).toBeLessThan(3000);
});

it("a web address may have letters outside ASCII", () => {
  const schema = { type: "object", properties: { link: { type: "string", format: "uri" } } };
  expect(problemWith({ link: "https://example.test/Café" }, schema)).toBeUndefined();
  expect(problemWith({ link: "Café" }, schema)).toContain("link");
});

describe("a Valibot schema", () => {
  it("is converted", () => {
    const schema = v.object({
      count: v.pipe(v.pipe(v.number(), v.integer()), v.minValue(1), v.description("How many")),
      size: v.optional(v.picklist(["s", "m"]), "m"),
      day: v.nullish(v.pipe(v.string(), v.isoDate())),
      tags: v.pipe(v.array(v.union([v.literal("new"), v.boolean()])), v.maxLength(2)),
      code: v.pipe(v.string(), v.regex(/^\d+$/), v.transform(Number), v.integer()),
    });
    expect(normaliseSchema(schema)).toEqual({
      type: "object",
      required: ["count", "tags", "code"],
      properties: {
        count: { type: "integer", minimum: 1, description: "How many" },
        size: { enum: ["s", "m"], default: "m" },
        day: { type: ["string", "null"], format: "date" },
        tags: { type: "array", items: { anyOf: [{ const: "new" }, { type: "boolean" }] }, maxItems: 2 },
        code: { type: "string", pattern: "^\\d+$" },
      },
    });
  });

  it("keeps its own checks, even one that throws", async () => {
    const isList = (text) => Array.isArray(JSON.parse(text));
    const inputSchema = v.object({ list: v.pipe(v.string(), v.check(isList, "No list.")) });
    const script = ["{}", "{", "[]"].map((list) => call("add", { list }));
    const { ran, parts } = await run([...script, "Done."], [""], { tools: [tool("add", { inputSchema })] });
    expect(ran.map(({ input }) => input)).toEqual([{ list: "[]" }]);
    expect(only(parts, "tool-error")[0].error).toBe("Error [invalid_input]: list No list.");
  });
});
