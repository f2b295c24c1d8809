import fc from "fast-check";
import { expect, it } from "vitest";
import { splitCalls, writeCall } from "../../src/shared/call-syntax";
import { proseOf, parseOutput, OutputParser } from "../../src/agent/replies/output-parser";

const options = { seed: 1, numRuns: 500 };
const CALL = { name: "go", arguments: { to: "a" } };
const fragment = fc.constantFrom(
  ...'<tool_call> </tool_call> <think> </think> <tool_ call> < > " \\ { } a é 😀'.split(" "),
  " ",
  "\n",
  writeCall(CALL),
);
const output = fc.array(fragment, { maxLength: 25, size: "max" }).map((pieces) => pieces.join(""));

it.each([
  '<tool_call>\n{"name": "go", "arguments": {"to": "a"}}\n</tool_call>',
  '<tool_call>```json\n{"name":"go","parameters":{"to":"a"}}\n```</tool_call>',
  '<tool_call>[{"name":"go","arguments":"{\\"to\\":\\"a\\"}"}]</tool_call>',
  '<tool_call>{"function":{"name":"go","arguments":{"to":"a"}}}</tool_call>',
  `<think>Maybe ${writeCall({ name: "no", arguments: {} })}</think>\n\n${writeCall(CALL)}`,
])("reads the call in %j", (text) => {
  expect(parseOutput(text)).toEqual({ text: "", calls: [CALL], garbled: false });
});

it("keeps tags inside an argument, and text that only looks like one", () => {
  const call = { name: "go", arguments: { to: 'a "</tool_call>" <think>\\' } };
  const reading = parseOutput(`1 < 2, <b>so</b> <<t <tool_call>${JSON.stringify(call)}</tool_call>`);
  expect(reading).toMatchObject({ text: "1 < 2, <b>so</b> <<t ", calls: [call] });
});

it("finds no call in one that is cut short anywhere", () => {
  const whole = writeCall(CALL);
  for (let end = 3; end < whole.length; end++) {
    expect(parseOutput(whole.slice(0, end))).toEqual({ text: "", calls: [], garbled: true });
  }
});

it("gives the same result however its input is split, and shows no markup", () => {
  const property = fc.property(
    output,
    fc.array(fc.integer({ min: 1, max: 9 }), { minLength: 1 }),
    (text, sizes) => {
      const reader = new OutputParser();
      let shown = "";
      for (let at = 0, n = 0; at < text.length; n++)
        shown += reader.push(text.slice(at, (at += sizes[n % sizes.length])));
      const reading = reader.end();
      expect(reading).toEqual(parseOutput(text));
      expect(reading.text.startsWith(shown)).toBe(true);
      expect(reading.text).not.toMatch(/<\/?(tool_call|think)>/);
    },
  );
  fc.assert(property, options);
});

it("makes prose that splitCalls can tell from the calls after it", () => {
  const property = fc.property(output, (text) => {
    expect(splitCalls(proseOf(text) + writeCall(CALL))).toEqual({ text: proseOf(text), calls: [CALL] });
  });
  fc.assert(property, options);
});

it("stops at a paragraph that repeats, and not at a long list", () => {
  const list = Array.from({ length: 300 }, (_, n) => `- Item ${n}, in stock`).join("\n");
  expect(parseOutput(list).text).toBe(list);
  expect(parseOutput(list.slice(0, 300).repeat(50)).text.length).toBeLessThan(1700);
});
