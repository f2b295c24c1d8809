import { expect, it } from "vitest";
import { unicodePattern } from "../../src/agent/schema/unicode-regex";
import { normaliseSchema, problemWith } from "../../src/agent/schema/normalise";

const freeze = (value) => JSON.parse(JSON.stringify(value), (_, each) => Object.freeze(each));
const holding = (value, more) => freeze({ type: "object", properties: { value }, ...more });

it.each([undefined, null, "", "{}", {}, true])("reads %j as no arguments", (given) => {
  expect(normaliseSchema(given)).toEqual({ type: "object", properties: {} });
});

it.each([
  ["a string", JSON.stringify(holding({ type: "integer" })), 1, 1.5],
  ["nullable", holding({ type: "string", enum: ["a"], nullable: true }), null, "b"],
  [
    "a draft-07 tuple",
    holding({ items: [{ type: "string" }] }, { $schema: "http://json-schema.org/draft-07/schema#" }),
    ["a"],
    [1],
  ],
  ["a 2020-12 tuple", holding({ prefixItems: [{ type: "string" }], items: false }), ["a"], ["a", 1]],
  ["a draft-04 bound", holding({ minimum: 1, exclusiveMinimum: true }), 2, 1],
  ["definitions", holding({ $ref: "#/definitions/n" }, { definitions: { n: { type: "number" } } }), 1, "1"],
  ["a recursive $ref", holding({ $ref: "#" }), { value: {} }, { value: 1 }],
  ["required on a property", holding({ type: "object", required: true }), {}, 1],
  ["a loose pattern", holding({ pattern: "^[\\w-.]+\\@x$" }), "a-b.c@x", "a b@x"],
  ["a format", holding({ format: "date" }), "2024-02-29", "2023-02-29"],
  ["a URL", holding({ format: "url" }), `http://${"a".repeat(60)}`, "no url"],
])("validates against %s", (_, given, good, bad) => {
  const schema = normaliseSchema(given);
  expect(problemWith({ value: good }, schema)).toBeUndefined();
  expect(problemWith({ value: bad }, schema)).toContain("value");
});

it("leaves alone what only looks like a keyword", () => {
  const schema = {
    type: "object",
    properties: { nullable: { default: { type: "odd", pattern: "(" } }, required: {} },
  };
  expect(normaliseSchema(schema)).toEqual(schema);
});

it.each([
  ["{", /JSON/],
  [{ type: "string" }, /object/],
  [holding({ type: "float" }), /float/],
  [holding({ $ref: "#/$defs/gone" }), /gone/],
  [holding({ pattern: "(" }), /regular expression/],
  [holding({ description: "x".repeat(70_000) }), /long/],
])("says why a schema is unusable (%#)", (given, reason) => {
  expect(() => normaliseSchema(given)).toThrow(reason);
});

it("refuses input for a schema that refers to itself without end", () => {
  expect(problemWith({}, normaliseSchema({ $ref: "#" }))).toBeDefined();
});

it.each(["^\\d{2}\\-\\d$", "^[a\\-z\\_]+$", "^{a}]$", "^[.-\\d]\\:$"])(
  "keeps the meaning of %s",
  (pattern) => {
    const samples = ["12-3", "a-_", "b", "{a}]", "-:", "/:"];
    const matching = (regex) => samples.filter((sample) => regex.test(sample));
    expect(matching(new RegExp(unicodePattern(pattern), "u"))).toEqual(matching(new RegExp(pattern)));
  },
);
