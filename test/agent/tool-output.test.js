import { describe, expect, it } from "vitest";
import { labelOf } from "../../src/agent/tools/label";
import { toOutput } from "../../src/agent/results/tool-output";
import { pageMessage } from "../../src/agent/results/page-message";
import { resultText } from "../../src/agent/results/result-text";

const text = (value) => ({ type: "text", text: value });
const image = { type: "image", mimeType: "image/png", data: "AAAA" };
const shared = { n: 1 };
const loop = { name: "a" };
loop.self = loop;

it.each([
  [{ content: [{ type: "book", title: "Dune" }] }, '{"content":[{"type":"book","title":"Dune"}]}'],
  [{ content: [], total: 0 }, '{"content":[],"total":0}'],
  [{ title: "Post", content: "Body" }, '{"title":"Post","content":"Body"}'],
  [{ content: [image, text("Up.")], ms: 4 }, '[image image/png]\nUp.\n{"ms":4}'],
  [
    { content: [{ ...text("Hi"), name: "Ana", data: [1] }, { type: "poll" }] },
    'Hi {"name":"Ana","data":[1]}\n{"type":"poll"}',
  ],
  [
    { content: [{ type: "resource_link", name: "a.pdf", uri: "/files/7" }] },
    "[resource_link a.pdf /files/7]",
  ],
  [JSON.stringify({ content: [text("Found.")] }), "Found."],
  ['{"structuredContent":{"id":1234567890123456789}}', '{"id":"1234567890123456789"}'],
  ['{ "id": 1234567890123456789 }', '{ "id": 1234567890123456789 }'],
  [{ id: 2n ** 63n, count: 7n }, '{"id":"9223372036854775808","count":7}'],
  [new Map([["lamp", new Set([3])]]), '{"lamp":[3]}'],
  [new Map([[{ id: 1 }, 2]]), '[[{"id":1},2]]'],
  [loop, '{"name":"a","self":"[circular]"}'],
  [[shared, shared], '[{"n":1},{"n":1}]'],
  [{ error: new Error("Gone.") }, '{"error":{"message":"Gone."}}'],
  [new TypeError("Gone."), "Gone."],
  [0, "0"],
  [false, "false"],
  [null, ""],
])("loses nothing of result %#, and a second pass changes nothing", (returned, read) => {
  expect(resultText(returned)).toBe(read);
  expect(toOutput(toOutput(returned))).toEqual(toOutput(returned));
});

describe("a failure without isError", () => {
  const [change, lookup] = [{}, { annotations: { readOnlyHint: true } }];
  const forms = (value) => {
    const written = typeof value === "string" ? value : JSON.stringify(value);
    return [value, written, { content: [text(written)], isError: false }];
  };

  it.each([
    [{ status: "error" }, true, true],
    [{ error: "Gone." }, true, true],
    [{ error: { code: 4 } }, true, true],
    [{ ok: false }, true, true],
    [{ success: false, id: 1 }, true, true],
    [{ status: "FAILED" }, true, false],
    [{ id: 7, status: "error" }, true, false],
    [{ status: 402 }, true, false],
    [{ errors: [{ message: "No." }] }, true, false],
    ["ERROR: no such city.", true, false],
    [{ error: null, errors: [] }, false, false],
    [{ ok: true, error: "One photo was skipped." }, false, false],
    [{ error: 0.02 }, false, false],
    [[{ status: "error" }], false, false],
    ["Error reports are on.", false, false],
  ])("%j: after a change %s, after a lookup %s", (value, afterChange, afterLookup) => {
    for (const form of forms(value))
      expect([change, lookup].map((tool) => toOutput(form, tool).isError === true)).toEqual([
        afterChange,
        afterLookup,
      ]);
  });

  it("may be a returned Error, or structured content", () => {
    expect(toOutput(new Error("No.")).isError).toBe(true);
    expect(toOutput({ content: [], structuredContent: { ok: false } }).isError).toBe(true);
  });

  it("may be a fetch response, whose status is kept", () => {
    expect(toOutput(new Response("", { status: 503 }))).toEqual({
      content: [text('{"ok":false,"status":503}')],
      isError: true,
    });
  });
});

it.each([
  ["Error: Sold out.", "Sold out."],
  ['Error: {"error":{"message":"Sold out."}}', "Sold out."],
  ['Error: [{"field":"phone","message":"Too short."}]', "Too short."],
  ['Saved.\n{"id":1}', "Saved."],
  ['{"ok":false}', undefined],
  ['Error [invalid_input]: Instance does not have required property "day".', undefined],
  ["Error: The tool failed.", undefined],
])("a visitor may read of %j: %j", (result, message) => expect(pageMessage(result)).toBe(message));

it.each([
  [{ name: "a", title: "Pagar", description: "Pay." }, "Pagar"],
  [{ name: "a", annotations: { title: "Pagar" } }, "Pagar"],
  [{ name: "a", description: "Pay a bill. It takes a day." }, "Pay a bill"],
  [{ name: "pay_bill", title: "pay_bill", description: "Call after get_bill." }, "Pay bill"],
  [{ name: "cart.addItem", description: "Adds ".repeat(20) }, "Cart add item"],
])("labels the tool %j", (tool, label) => expect(labelOf(tool)).toBe(label));
