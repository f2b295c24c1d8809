import { expect, it } from "vitest";
import { parseOutput } from "../../src/agent/replies/output-parser";
import { createEngine } from "../../src/engine/engine";
import { formatFor } from "../../src/engine/formats";
import { Grammars } from "../../src/engine/grammar/grammars";
import { proseMask } from "../../src/engine/open-engine";
import { vocabulary } from "../support/qwen3-vocabulary";

const decoding = {
  vocabulary,
  grammars: await Grammars.create(vocabulary),
  proseMask: proseMask(vocabulary),
};
const format = formatFor({}, vocabulary);
const tools = [{ name: "act", description: "", parameters: { type: "object", properties: { id: {} } } }];
const prompt = { system: "Be brief.", tools, messages: [{ role: "user", content: "Go" }] };
const calling = (id) => `<tool_call>\n{"name": "act", "arguments": {"id": ${id}}}\n</tool_call>`;

/** What an engine makes of a model that wants to write `script`. */
function generate(script, more) {
  const wanted = [format.render(prompt), vocabulary.fixed(script)].flatMap((each) => vocabulary.encode(each));
  async function logitsAfter(tokens) {
    const logits = new Float32Array(151936).fill(-20);
    logits[wanted[tokens.length] ?? vocabulary.stops[0]] = 0;
    return logits;
  }
  const prefixCache = { held: () => 0, logitsAfter };
  const engine = createEngine({ decoding: { ...decoding, prefixCache }, format, maxInputTokens: 1000 });
  return engine.generate({ ...prompt, ...more }, new AbortController().signal, () => {});
}

it("says when prose has reached the cap, and only then", async () => {
  expect(await generate("far ".repeat(300))).toMatchObject({ truncated: true });
  expect(await generate("Near.")).toEqual({ text: "Near.", usage: expect.anything() });
});

it("leaves a call that reaches the cap open, even with no prose before it", async () => {
  const { text } = await generate(calling(`"${"far ".repeat(300)}"`));
  expect(parseOutput(text)).toEqual({ text: "", calls: [], garbled: true });
});

it("keeps every digit of a long integer", async () => {
  const { text } = await generate(calling("1234567890123456789"));
  expect(parseOutput(text).calls).toEqual([{ name: "act", arguments: { id: "1234567890123456789" } }]);
});

it("gives the prompt in the model's template when a trace asks", async () => {
  const { rendered } = await generate("Near.", { trace: true });
  expect(rendered).toMatch(/^<\|im_start\|>system\nBe brief\.[^]*<\|im_start\|>user\nGo<\|im_end\|>/);
});
