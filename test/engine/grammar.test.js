import fc from "fast-check";
import { describe, expect, it } from "vitest";
import { readValue, spacedJson } from "../../src/engine/grammar/notation";
import { argumentsShape } from "../../src/engine/grammar/shape";
import { scriptedReply } from "../support/scripted-model";

const object = (properties, rest) => ({ type: "object", properties, ...rest });
const text = { type: "string" };

/** What comes out of the grammar when the model wants to write `wanted`. */
function decode(schema, wanted, pad) {
  const { reply } = scriptedReply(`${spacedJson(wanted, pad)})`);
  return reply.value(argumentsShape(schema), { before: "", pad });
}

describe.each([
  ["plain JSON", ""],
  ["JSON with padded strings", " "],
])("in %s", (_, pad) => {
  it.each([
    ["no schema", {}, {}],
    ["any subset of optional members", object({ a: text, b: text, c: text }), { b: "x", c: 'y="z", w=1' }],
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
  ])("lets through %s", async (_, schema, values) => {
    expect(await decode(schema, values, pad)).toEqual(values);
  });

  it("holds a model to the choices and to what is required", async () => {
    const schema = object(
      { size: { enum: ["S", "M"] }, kind: { const: "box" } },
      { required: ["size", "kind"] },
    );
    expect(await decode(schema, { size: "enormous" }, pad)).toEqual({
      size: expect.stringMatching(/^[SM]$/),
      kind: "box",
    });
  });

  it("holds a date to its written form", async () => {
    const schema = object({ on: { type: "string", format: "date" } }, { required: ["on"] });
    expect(await decode(schema, { on: "2030-05-17" }, pad)).toEqual({ on: "2030-05-17" });
    expect((await decode(schema, { on: "17 May" }, pad)).on).toMatch(/^\d{4}-\d\d-\d\d$/);
  });

  it.each([
    ["a time", "^[0-9]{2}:[0-9]{2}$", "15:00", "3 PM"],
    ["a code", "^[A-Z]{3}$", "OSL", "Oslo"],
  ])("holds %s to its written form", async (_, pattern, right, wrong) => {
    const schema = object({ at: { type: "string", pattern } }, { required: ["at"] });
    expect(await decode(schema, { at: right }, pad)).toEqual({ at: right });
    expect((await decode(schema, { at: wrong }, pad)).at).toMatch(new RegExp(pattern));
  });

  it("reads back any arguments", () => {
    fc.assert(
      fc.property(fc.dictionary(fc.string(), fc.jsonValue({ maxDepth: 2 })), (values) => {
        expect(JSON.stringify(readValue(`${spacedJson(values, pad)}}, [`, pad))).toBe(JSON.stringify(values));
      }),
      { seed: 9 },
    );
  });
});

it("keeps the shape of a schema small, however its references multiply", () => {
  const wide = object(Object.fromEntries(Array.from({ length: 30 }, (_, at) => [`m${at}`, { $ref: "#" }])));
  expect(JSON.stringify(argumentsShape(wide)).length).toBeLessThan(200_000);
});
