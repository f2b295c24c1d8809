import { Validator } from "@cfworker/json-schema";
import { expect, test } from "vitest";
import { toConstraint } from "../../../src/providers/prompt-api/constraint";

const parameters = {
  properties: {
    size: { oneOf: [{ const: "small" }, { type: "integer" }] },
    tags: { type: "array", uniqueItems: true, items: { type: "string", format: "color" } },
    notes: { properties: { day: { type: "string", format: "date" } }, additionalProperties: true },
    owner: { $ref: "#/$defs/owner" },
  },
  required: ["size"],
  $defs: { owner: { type: "string" } },
};
const constraint = toConstraint([{ name: "order", description: "", parameters }]);

test.each([
  [{ reply: "Hello" }, true],
  [{ tool: "order", arguments: { size: "small", tags: ["a"], owner: "me" } }, true],
  [{ tool: "order", arguments: { size: 3 } }, true],
  [{ tool: "order", arguments: { size: "huge" } }, false],
  [{ tool: "order", arguments: { size: 3, extra: 1 } }, false],
  [{ tool: "order", arguments: { size: 3, owner: 7 } }, false],
  [{ tool: "order", arguments: { size: 3, notes: { day: "2027-03-05", more: 1 } } }, true],
  [{ tool: "order", arguments: {} }, false],
  [{ tool: "other", arguments: { size: 3 } }, false],
])("%j is allowed: %s", (answer, allowed) => {
  expect(new Validator(JSON.parse(JSON.stringify(constraint))).validate(answer).valid).toBe(allowed);
});

test("keywords that the browser may refuse are left out", () => {
  expect(JSON.stringify(constraint)).not.toMatch(/uniqueItems|format|oneOf|\$ref/);
});
