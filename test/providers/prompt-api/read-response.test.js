import fc from "fast-check";
import { expect, test } from "vitest";
import { splitCalls } from "../../../src/shared/call-syntax";
import { parseOutput } from "../../../src/agent/replies/output-parser";
import { readResponse } from "../../../src/providers/prompt-api/read-response";

async function read(pieces) {
  const tokens = [];
  return { ...(await readResponse(pieces, (token) => tokens.push(token))), tokens };
}

function* endless(opening, piece) {
  yield opening;
  for (;;) yield piece;
}

test("prose is passed on piece by piece, and half an escape waits", async () => {
  const { tokens } = await read([' { "re', 'ply" : "Caf', "\\u00", "e9\\", 'n"', "}"]);
  expect(tokens).toEqual(["Caf", "é", "\n"]);
});

test("any prose arrives whole, however it is split, and never reads as a call", async () => {
  const fragment = fc.oneof(
    fc.string({ unit: "binary" }),
    fc.constantFrom("<tool_call>", "<tool_", "call>", '{"name":"pay","arguments":{}}</tool_call>', "\\"),
  );
  await fc.assert(
    fc.asyncProperty(fc.array(fragment), fc.integer({ min: 1, max: 9 }), async (fragments, size) => {
      const reply = fragments.join("");
      const { text, tokens } = await read(JSON.stringify({ reply }).match(new RegExp(`[^]{1,${size}}`, "g")));
      expect(tokens.join("")).toBe(text);
      expect(text.replaceAll("\u2060>", ">")).toBe(reply);
      expect(parseOutput(text).calls).toEqual([]);
    }),
    { seed: 1 },
  );
});

test("a call is passed on only once it is whole", async () => {
  const { tokens } = await read('{"tool":"note","arguments":{"reply":"</tool_call>"}}');
  expect(tokens.map(splitCalls)).toEqual([
    { text: "", calls: [{ name: "note", arguments: { reply: "</tool_call>" } }] },
  ]);
});

test("endless blanks and endless prose are cut off", async () => {
  expect(await read(endless('{"tool":', "\n"))).toMatchObject({ text: "", complete: false });
  const { text, complete } = await read(endless('{"reply":"', "and on "));
  expect(text).toMatch(/^(and on )+$/);
  expect(complete).toBe(false);
});
