import { describe, expect, it } from "vitest";
import { signature } from "../../src/engine/formats/signatures";

const object = (properties, rest) => ({ type: "object", properties, ...rest });
const membersOf = (parameters) =>
  signature({ name: "t", description: "Do\n it.", parameters }).split("\n").slice(1);

describe("a tool's signature", () => {
  it("shows a form's titles, formats and bounds", () => {
    const choices = [
      { type: "string", const: "a", title: "Aisle" },
      { type: "string", const: "Window", title: "Window" },
    ];
    const form = object(
      {
        seat: { type: "string", anyOf: choices, enum: ["a", "Window"], description: "Where to\nsit" },
        day: { type: "string", format: "date" },
        bags: { type: "number", minimum: 0, maximum: 3, title: "Bags" },
      },
      { required: ["seat"] },
    );
    expect(membersOf(form)).toEqual([
      ' seat: "a" (Aisle)|"Window" Where to sit',
      " day?: string format=date",
      " bags?: number minimum=0 maximum=3 Bags",
    ]);
  });

  it("shows nested properties alike, written out or by reference", () => {
    const stop = object({ at: { type: "string" } }, { required: ["at"] });
    const lines = [" stops?: (object)[]|null", "  at: string"];
    const optionalList = (items) => ({ anyOf: [{ type: "array", items }, { type: "null" }] });
    expect(membersOf(object({ stops: { type: ["array", "null"], items: stop } }))).toEqual(lines);
    expect(membersOf(object({ stops: optionalList({ $ref: "#/$defs/S" }) }, { $defs: { S: stop } }))).toEqual(
      lines,
    );
  });

  it("shows a description that a generator left inside a nullable value", () => {
    const note = { anyOf: [{ type: "string", description: "For the driver" }, { type: "null" }] };
    expect(membersOf(object({ note }))).toEqual([" note?: string|null For the driver"]);
  });

  it("stays small, however references multiply", () => {
    const wide = object(Object.fromEntries(Array.from({ length: 30 }, (_, at) => [`m${at}`, { $ref: "#" }])));
    expect(membersOf(wide).length).toBeLessThanOrEqual(200);
  });
});
