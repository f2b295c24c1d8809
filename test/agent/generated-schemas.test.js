import * as valibot from "valibot";
import { describe, expect, it } from "vitest";
import { reactive } from "vue";
import { z } from "zod";
import * as mini from "zod/mini";
import { normaliseSchema, problemWith } from "../../src/agent/schema/normalise";
import { argumentsShape } from "../../src/shared/schema-shape";
import { ask, call, only, play, tool } from "../contract/support";

const holding = (value, more) => ({ type: "object", properties: { value }, ...more });
const number = { type: "number" };
const defining = ($ref, name) => holding({ $ref }, { $defs: { [name]: number } });
const pattern = (source) => holding({ type: "string", pattern: source });

const REFERENCES = [
  [
    "a reused $id",
    { properties: { a: { $id: "N", ...number }, b: { $id: "N", ...number }, value: { $ref: "N" } } },
  ],
  ["a pointer under an $id", holding({ $id: "V", $ref: "#/$defs/n" }, { $defs: { n: number } })],
  [
    "an embedded document",
    holding({ $id: "V", $ref: "#/$defs/n", $defs: { n: number } }, { $defs: { n: false } }),
  ],
  [
    "the root's own address",
    holding({ $ref: "s.json#/$defs/n" }, { $id: "urn:x/s.json", $defs: { n: number } }),
  ],
  ["an anchor", holding({ $ref: "#n" }, { $defs: { a: { $anchor: "n", ...number } } })],
  ["a bare name", defining("Size", "Size")],
  ["escaped brackets", defining("#/$defs/List%3Cint%3E", "List<int>")],
  ["an escaped $defs", defining("#/%24defs/a%2Cb%3Ac", "a,b:c")],
  ["bare brackets", defining("#/$defs/Page[int] 100%", "Page[int] 100%")],
  ["an escaped slash", defining("#/$defs/a~1b", "a/b")],
  ["a percent-escaped slash", defining("#/$defs/a%2Fb", "a/b")],
  ["a bare slash", defining("#/$defs/pkg/a.B", "pkg/a.B")],
  [
    "OpenAPI's components",
    holding({ $ref: "#/components/schemas/N" }, { components: { schemas: { N: { type: "NUMBER" } } } }),
  ],
];

it.each(REFERENCES)("the validator and the grammar both follow %s", (_, given) => {
  const schema = normaliseSchema(given);
  expect(problemWith({ value: 1 }, schema)).toBeUndefined();
  expect(problemWith({ value: "1" }, schema)).toContain("value");
  expect(argumentsShape(schema).properties.at(-1).shape).toEqual({ kind: "number" });
});

const $defs = { n: number };
it.each([
  ["nullable beside $ref", holding({ $ref: "#/$defs/n", nullable: true }, { $defs }), [1, null], "1"],
  [
    "nullable beside allOf",
    holding({ allOf: [{ $ref: "#/$defs/n" }], nullable: true }, { $defs }),
    [1, null],
    "1",
  ],
  ["nullable beside const", holding({ const: 1, nullable: true }), [1, null], 2],
  ["nullable said twice", holding({ oneOf: [number, { type: "null" }], nullable: true }), [null], "1"],
  ["types in capitals", { type: "OBJECT", properties: { value: { type: "STRING" } } }, ["a"], 1],
  ["keywords set to null", holding({ type: "string", enum: null, pattern: null, anyOf: null }), ["a"], 1],
  ["Unicode classes and loose escapes", pattern("^[\\p{L}\\_\\- ]+\\@\\p{N}$"), ["Zoë_-李@1"], "p{L}@N"],
  ["a hyphen beside a Unicode class", pattern("^[\\p{L}-.\\']+$"), ["é-.'"], "1"],
  ["a hyphen between classes", pattern("^[.-\\d-\\p{Lu}]+$"), ["É-.1"], "é"],
  ["a short Unicode class", pattern("^\\pL+$"), ["é"], "1"],
  ["Python's syntax", pattern("\\A(?P<n>\\d+)\\Z"), ["12"], "A12Z"],
  ["an inline flag", pattern("(?i)^abc$"), ["ABC"], 1],
  ["a POSIX class", pattern("^[[:alpha:]]+$"), ["abc"], 1],
  ["a script by PCRE's name", pattern("^\\p{Han}+$"), ["李"], 1],
  [
    "a regular expression in format",
    holding({ format: "^([01][0-9]|2[0-3]):[0-5][0-9]$" }),
    ["20:30"],
    "8:30 pm",
  ],
])("validates against %s", (_, given, good, bad) => {
  const schema = normaliseSchema(given);
  for (const value of good) expect(problemWith({ value }, schema)).toBeUndefined();
  expect(problemWith({ value: bad }, schema)).toContain("value");
});

it("reads the choices of a number that are written as strings", () => {
  const schema = normaliseSchema(holding({ type: "INTEGER", enum: ["101", "201"] }));
  expect(problemWith({ value: 201 }, schema)).toBeUndefined();
  expect(problemWith({ value: 301 }, schema)).toContain("value");
});

describe("a Standard Schema", () => {
  const order = z.object({
    count: z.number().refine((n) => n % 2 === 0, "Must be even."),
    gift: z.boolean().default(false),
  });

  it.each([
    ["as it is", (tools) => tools],
    ["in Vue's reactive list", reactive],
  ])("is converted %s, and its refinements hold", async (_, wrap) => {
    const tools = wrap([tool("order", { inputSchema: order, annotations: { consequentialHint: true } })]);
    const script = ["many", 3, 4].map((count) => call("order", { count }));
    const { ran, parts, prompts } = await play([...script, "Done."], ask("Order 4", { tools }));
    expect(ran.map(({ input }) => input)).toEqual([{ count: 4 }]);
    expect(only(parts, "tool-error")[1].error).toBe("Error [invalid_input]: count Must be even.");
    // A prompt is posted to the worker.
    expect(structuredClone(prompts[0].tools)).toMatchObject([
      { parameters: { required: ["count"] }, annotations: { consequentialHint: true } },
    ]);
  });

  it("keeps the flags of its regular expressions", async () => {
    const tools = [tool("find", { inputSchema: z.object({ code: z.string().regex(/^[a-z]+$/i) }) })];
    const script = ["A-B", "AB"].map((code) => call("find", { code }));
    const { ran } = await play([...script, "Done."], ask("Find AB", { tools }));
    expect(ran.map(({ input }) => input)).toEqual([{ code: "AB" }]);
  });

  it("has its patterns checked though another of its checks takes time", async () => {
    const inputSchema = z.object({
      code: z
        .string()
        .regex(/^[A-Z]+$/)
        .refine(async () => true),
    });
    const script = ["A-B", "AB"].map((code) => call("find", { code }));
    const { ran } = await play(
      [...script, "Done."],
      ask("Find AB", { tools: [tool("find", { inputSchema })] }),
    );
    expect(ran.map(({ input }) => input)).toEqual([{ code: "AB" }]);
  });

  it("that was converted and then edited is read as edited", () => {
    const edited = Object.assign(z.toJSONSchema(order), { required: [] });
    expect(normaliseSchema(edited).required).toEqual([]);
  });

  it.each([
    [valibot.object({ when: valibot.date() }), /valibot schema has no JSON Schema: .*date/],
    [mini.object({ count: mini.number() }), /Pass z.toJSONSchema\(schema\)/],
    [z.object({ when: z.date() }), /zod schema has no JSON Schema: .*Date/],
    [{ count: z.number() }, /plain object/],
    [holding(z.number()), /plain object/],
    [z.string(), /object/],
  ])("that cannot be converted names the cause (%#)", (given, cause) => {
    expect(() => normaliseSchema(given)).toThrow(cause);
  });
});
