import fc from "fast-check";
import { describe, expect, it } from "vitest";
import { writeArguments } from "../../src/engine/formats/arguments";
import { spacedJson } from "../../src/engine/spaced-json";
import { argumentsShape } from "../../src/shared/schema-shape";
import { scriptedDecoder } from "../support/scripted-model";

const object = (properties, rest) => ({ type: "object", properties, ...rest });
const text = { type: "string" };

/** What comes out of the grammar when the model wants to write `wanted`. */
function decode(schema, wanted) {
  const { decoder } = scriptedDecoder(` ${spacedJson(wanted)}}\n`);
  return writeArguments(decoder, schema, "}\n");
}

describe("the arguments of a call", () => {
  it.each([
    ["no schema", {}, {}],
    ["any subset of optional properties", object({ a: text, b: text, c: text }), { b: "x", c: 'y="z", w=1' }],
    [
      "properties in another order",
      object({ a: text, b: text }, { required: ["a", "b"] }),
      { b: "x", a: "y" },
    ],
    [
      "nested optional properties in another order",
      object({ at: object({ a: text, b: text, c: text }, { required: ["b"] }) }),
      { at: { c: "x", b: "y", a: "z" } },
    ],
    [
      "odd names",
      object({ "first name": text, 名前: text, 'q"': text }),
      { "first name": "Zoë", 名前: "花", 'q"': "\n" },
    ],
    [
      "Pydantic's references and optionals",
      object(
        { at: { anyOf: [{ $ref: "#/$defs/P" }, { type: "null" }] } },
        { $defs: { P: object({ x: { type: "number" } }) } },
      ),
      { at: { x: -1.5 } },
    ],
    [
      "a reference at the root",
      { $ref: "#/definitions/A", definitions: { A: object({ n: { type: ["integer", "null"] } }) } },
      { n: null },
    ],
    ["allOf", { allOf: [object({ a: text }), object({ b: { type: "boolean" } })] }, { a: "x", b: false }],
    [
      "a union at the root",
      { oneOf: [object({ a: text }, { required: ["a"] }), object({ b: { const: 2 } }, { required: ["b"] })] },
      { b: 2 },
    ],
    [
      "a recursive schema",
      object({ name: text, children: { type: "array", items: { $ref: "#" } } }),
      { children: [{ name: "a", children: [] }] },
    ],
    ["a free-form object", object({ extra: { type: "object" } }), { extra: { k: [1, true, { z: null }] } }],
    ["free-form arguments", { type: "object", additionalProperties: text }, { "any key": "v" }],
    [
      "names by pattern alone",
      { type: "object", patternProperties: { "^x": text }, additionalProperties: false },
      { "x-1": "v" },
    ],
    [
      "a reference with a bare percent sign",
      object({ a: { $ref: "#/$defs/100%" } }, { $defs: { "100%": text } }),
      { a: "x" },
    ],
    ["choices that share half a character", object({ city: { enum: ["日本", "日光"] } }), { city: "日光" }],
    [
      "a value out of bounds, for validation to refuse",
      object({ n: { type: "integer", maximum: 20 } }),
      { n: 25 },
    ],
    ["a fraction for an integer, for validation to refuse", object({ n: { type: "integer" } }), { n: 2.5 }],
  ])("lets through %s", async (_, schema, values) => {
    expect(await decode(schema, values)).toEqual(values);
  });

  it("holds a model to the choices and to what is required", async () => {
    const schema = object(
      { size: { enum: ["S", "M"] }, kind: { const: "box" } },
      { required: ["size", "kind"] },
    );
    expect(await decode(schema, { size: "enormous" })).toEqual({
      size: expect.stringMatching(/^[SM]$/),
      kind: "box",
    });
  });

  it("holds a date to its written form", async () => {
    const schema = object({ on: { type: "string", format: "date" } }, { required: ["on"] });
    expect(await decode(schema, { on: "2030-05-17" })).toEqual({ on: "2030-05-17" });
    expect((await decode(schema, { on: "17 May" })).on).toMatch(/^\d{4}-\d\d-\d\d$/);
  });

  it.each([
    ["a time", "^[0-9]{2}:[0-9]{2}$", "15:00", "3 PM"],
    ["a code", "^[A-Z]{3}$", "OSL", "Oslo"],
  ])("holds %s to its written form", async (_, pattern, right, wrong) => {
    const schema = object({ at: { type: "string", pattern } }, { required: ["at"] });
    expect(await decode(schema, { at: right })).toEqual({ at: right });
    expect((await decode(schema, { at: wrong })).at).toMatch(new RegExp(pattern));
  });

  it("reads back any value", async () => {
    await fc.assert(
      fc.asyncProperty(fc.jsonValue({ maxDepth: 1 }), async (value) => {
        fc.pre(!/e[+-]\d{3}/.test(JSON.stringify(value)));
        expect(JSON.stringify(await decode(object({ value: {} }), { value }))).toBe(
          JSON.stringify({ value }),
        );
      }),
      { seed: 9, numRuns: 25 },
    );
  });
});

it("keeps the shape of a schema small, however its references multiply", () => {
  const wide = object(Object.fromEntries(Array.from({ length: 30 }, (_, at) => [`m${at}`, { $ref: "#" }])));
  expect(JSON.stringify(argumentsShape(wide)).length).toBeLessThan(200_000);
});
