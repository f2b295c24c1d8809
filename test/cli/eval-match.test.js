import { expect, test } from "vitest";
import { looselyEqual, fits, pairsOff } from "../../src/cli/eval/match";

test.each([
  ["New York, NY", "new-york ny", true],
  ["it's", 'it"s', true],
  ["É", "E\u0301", true],
  ["5", 5, false],
  [1, true, false],
  [null, "", false],
  [[1, 2], [2, 1], false],
  [[], {}, false],
  [{ a: ["X y"], b: 1 }, { b: 1, a: ["xy"] }, true],
  [{ a: 1 }, { a: 1, b: 2 }, false],
])("alike(%j, %j) is %s", (a, b, same) => {
  expect(looselyEqual(a, b)).toEqual(same);
  expect(looselyEqual(b, a)).toEqual(same);
});

test.each([
  [{ a: 1 }, true],
  [{ a: 2, b: 3 }, true],
  [{ b: 3 }, false],
  [{ a: 1, b: 4 }, false],
  [{ a: 1, never: 0 }, false],
  [{ a: 1, constructor: 0 }, false],
])("whether %j fits an entry is %s", (input, result) => {
  const entry = { name: "f", args: { a: [1, 2], b: [3], never: [] }, optional: ["b"] };
  expect(fits({ name: "f", input }, entry)).toBe(result);
});

test("calls pair off one to one, even where the first match is the wrong one", () => {
  const calls = (...values) => values.map((a) => ({ name: "f", input: { a } }));
  const entries = [[1, 2], [1]].map((a) => ({ name: "f", args: { a } }));
  expect(pairsOff(calls(1, 2), entries)).toBe(true);
  expect(pairsOff(calls(2, 2), entries)).toBe(false);
  expect(pairsOff(calls(1), entries)).toBe(false);
});
