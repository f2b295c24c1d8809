import fc from "fast-check";
import { expect, it } from "vitest";
import { excerpt } from "../../src/agent/text/excerpt";
import { resultText } from "../../src/agent/results/result-text";

const text = (value) => ({ type: "text", text: value });

it.each([
  [{ content: [text("a"), text("b")] }, "a\nb"],
  [{ content: [{ type: "image", mimeType: "image/png", data: "AAAA" }] }, "[image image/png]"],
  [{ content: [{ type: "resource", resource: { uri: "note:1", text: "Milk" } }] }, "[resource note:1] Milk"],
  [{ content: [{ type: "resource_link", uri: "data:,AAAA" }] }, "[resource_link]"],
  [{ content: [text("Found.")], structuredContent: { n: 1 } }, 'Found.\n{"n":1}'],
  [{ content: [text('{ "n": 1 }')], structuredContent: { n: 1 } }, '{ "n": 1 }'],
  [{ structuredContent: { n: 1n } }, '{"n":1}'],
  [{ total: 3 }, '{"total":3}'],
  [undefined, ""],
])("reads result %#", (output, expected) => {
  expect(resultText(output)).toBe(expected);
});

it.each([
  [
    "JSON",
    (rows) => JSON.stringify(rows.map((name, id) => ({ id, name }))),
    "the creme brulee",
    "Crème brûlée",
  ],
  [
    "prose",
    (rows) => rows.map((row) => `We also serve ${row} daily.`).join(" "),
    "any pancakes?",
    "a pancake",
  ],
  ["Japanese", (rows) => rows.join("。"), "返品の期限は？", "返品は三十日以内です"],
])("keeps the opening of long %s and the part that was asked about", (_, join, request, needle) => {
  const whole = join(Array.from({ length: 2000 }, (_, n) => (n === 1234 ? needle : `the dish ${n}`)));
  const cut = excerpt(whole, request, 1500);
  expect(cut.startsWith(whole.slice(0, 20))).toBe(true);
  expect(cut).toContain(needle);
  expect(excerpt(cut, request, 200)).toContain(needle);
  expect(cut).toMatch(/\[Cut/);
});

it("keeps a record of indented JSON with its id, and its numbers as they were written", () => {
  const rows = Array.from({ length: 200 }, (_, n) => ({
    id: `r${n}`,
    name: n === 150 ? "Green  tea" : "Soup",
  }));
  const whole = JSON.stringify(rows, null, 2).replace('"r150"', "1234567890123456789");
  expect(excerpt(whole, "green tea", 1500)).toContain('"id":1234567890123456789,"name":"Green  tea"');
});

it("never passes its limit or splits a character", () => {
  const long = fc.string({
    unit: fc.constantFrom("😀", "word ", "x", "\n", "},"),
    minLength: 900,
    maxLength: 3000,
  });
  const property = fc.property(long, fc.constantFrom(200, 800, 1500), (whole, limit) => {
    const cut = excerpt(whole, "word", limit);
    expect(cut.length <= limit).toBe(true);
    expect(cut.isWellFormed()).toBe(true);
  });
  fc.assert(property, { seed: 1 });
});
