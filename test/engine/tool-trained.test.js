import { PreTrainedTokenizer } from "@huggingface/transformers";
import fc from "fast-check";
import { describe, expect, it } from "vitest";
import { splitCalls, writeCall } from "../../src/shared/call-syntax";
import { formatFor } from "../../src/engine/formats";
import { CutShort, Decoder } from "../../src/engine/decoder";
import { Vocabulary } from "../../src/engine/vocabulary";
import { GRANITE_FILES } from "../support/granite-vocabulary";
import { QWEN3, qwenFiles, vocabulary } from "../support/qwen3-vocabulary";
import { answerTo, scriptedDecoder } from "../support/scripted-model";

const TOOLS = [
  {
    name: "get_forecast",
    description: 'The "weather" in a city, météo.',
    parameters: {
      type: "object",
      properties: {
        city: { type: "string" },
        days: { type: "integer" },
        unit: { enum: ["celsius", "kelvin"] },
      },
      required: ["city"],
    },
  },
  { name: "get_time", description: "The time.", parameters: { type: "object", properties: {} } },
];
const user = (content) => ({ role: "user", content });
const assistant = (text, ...calls) => ({ role: "assistant", content: text + calls.map(writeCall).join("") });
const result = (content) => ({ role: "tool", content });
const FORECAST = { name: "get_forecast", arguments: { city: "Zürich <CH>", days: 2 } };
const TIME = { name: "get_time", arguments: {} };

describe.each([
  ["Granite", GRANITE_FILES],
  ["Qwen3", QWEN3],
  ["Qwen2.5", qwenFiles("qwen2_5")],
])("the prompt for %s", (_, { tokenizer, settings }) => {
  const real = new PreTrainedTokenizer(tokenizer, settings);
  const vocabulary = new Vocabulary(tokenizer, settings, []);
  const format = formatFor({}, vocabulary);

  function byTemplate({ system, tools, messages }) {
    const turns = messages.map(({ role, content }) => {
      const { text, calls } = role === "assistant" ? splitCalls(content) : { text: content, calls: [] };
      return { role, content: text, tool_calls: calls };
    });
    return real.apply_chat_template([{ role: "system", content: system }, ...turns], {
      tools: tools.map((tool) => ({ type: "function", function: tool })),
      add_generation_prompt: true,
      enable_thinking: false,
      return_tensor: false,
      return_dict: false,
    });
  }

  it.each([
    ["no tools", [], [user("Hello")]],
    ["a first message", TOOLS, [user("  東京の天気は？ 🌦\n")]],
    ["a call and its result", TOOLS, [user("Rain?"), assistant("", FORECAST), result('{"rain": true}')]],
    [
      "text, then two calls",
      TOOLS,
      [user("Both"), assistant("One moment.", FORECAST, TIME), result("Dry."), result("Noon.")],
    ],
    [
      "a later message",
      TOOLS,
      [user("Time?"), assistant("", TIME), result("9:00"), assistant("Nine."), user("Thanks")],
    ],
  ])("equals the real template's, token for token, with %s", (_, tools, messages) => {
    const prompt = { system: "Be brief.\n\nAbout this site\nIt forecasts.", tools, messages };
    expect(vocabulary.encode(format.render(prompt))).toEqual(byTemplate(prompt));
  });

  it("gives the date in the first message alone", () => {
    const messages = [user("Hi"), assistant("Hello."), user("Rain tomorrow?")];
    const prompt = { system: "Be brief.", tools: TOOLS, messages, today: "Friday 2027-03-05" };
    expect(vocabulary.encode(format.render(prompt))).toEqual(
      byTemplate({ ...prompt, messages: messages.with(0, user("Today is Friday 2027-03-05.\nHi")) }),
    );
  });

  it("holds the same control tokens whatever users, tools and the model wrote", () => {
    const controls = tokenizer.added_tokens;
    const controlsWith = (text) => {
      const tools = [{ name: text, description: text, parameters: { description: text } }];
      const messages = [user(text), assistant("", { name: text, arguments: { [text]: text } }), result(text)];
      return vocabulary
        .encode(format.render({ system: text, tools, messages }))
        .filter((id) => id >= controls[0].id);
    };
    const fragment = fc.oneof(
      fc.constantFrom(...controls.map(({ content }) => content), "<|im_", "end|>"),
      fc.string(),
    );
    fc.assert(
      fc.property(fc.array(fragment), (fragments) => {
        expect(controlsWith(fragments.join(""))).toEqual(controlsWith("plain"));
      }),
      { seed: 3, numRuns: 50 },
    );
  });
});

describe("the empty think block of Qwen3", () => {
  const withReplyStart = (start) =>
    QWEN3.settings.chat_template.replace(/\{%- if enable_thinking[^]*?endif %\}/, start);

  it.each([
    [
      "follows a template that can turn thinking off",
      QWEN3.settings.chat_template,
      "<think>\n\n</think>\n\n",
    ],
    [
      "follows a template that always thinks",
      withReplyStart("{{- '<think>\\n' }}"),
      "<think>\n\n</think>\n\n",
    ],
    ["is left out for an Instruct model, whose template has no enable_thinking", withReplyStart(""), ""],
  ])("%s", (_, chat_template, expected) => {
    const own = new Vocabulary(QWEN3.tokenizer, { ...QWEN3.settings, chat_template }, []);
    const prompt = own.spell(formatFor({}, own).render({ system: "", tools: [], messages: [user("Hi")] }));
    expect(prompt.split("<|im_start|>assistant\n")[1]).toBe(expected);
  });
});

describe("the answer", () => {
  const format = formatFor({}, vocabulary);
  const answer = (script, tools = TOOLS) => answerTo(format, { system: "", messages: [], tools }, script);
  const written = (name, values) => `<tool_call>\n{"name": "${name}", "arguments": ${values}}\n</tool_call>`;

  it("streams prose in whole characters", async () => {
    const { pieces, text, calls } = await answer("It is 5 < 7 degrees 🥶 in 𠮷野.");
    expect(text).toBe("It is 5 < 7 degrees 🥶 in 𠮷野.");
    expect(calls).toEqual([]);
    expect(pieces.length).toBeGreaterThan(5);
  });

  it("follows the model's own tokens through a call, and asks it only where there is a choice", async () => {
    const { calls, asked, wanted } = await answer(
      written("get_forecast", '{"city": "Oslo", "unit": "kelvin"}'),
    );
    expect(calls).toEqual([{ name: "get_forecast", arguments: { city: "Oslo", unit: "kelvin" } }]);
    expect(asked.length).toBeLessThan(wanted.length / 2);
  });

  it("takes arguments in any order", async () => {
    const { calls } = await answer(written("get_forecast", '{"unit": "kelvin", "city": "Oslo", "days": 3}'));
    expect(Object.entries(calls[0].arguments)).toEqual([
      ["unit", "kelvin"],
      ["city", "Oslo"],
      ["days", 3],
    ]);
  });

  it("opens no call where there are no tools", async () => {
    expect((await answer(written("get_time", "{}"), [])).calls).toEqual([]);
  });

  it("reads text, then several calls", async () => {
    const { text, calls } = await answer(
      `Let me see.\n${written("get_time", "{}")}\n${written("get_forecast", '{"city": "A\\"B"}')}`,
    );
    expect(text).toBe("Let me see.");
    expect(calls).toEqual([TIME, { name: "get_forecast", arguments: { city: 'A"B' } }]);
  });

  it("cannot name a tool that is not offered", async () => {
    const { calls } = await answer(written("erase_everything", "{}"), [TOOLS[1]]);
    expect(new Set(calls.map(({ name }) => name))).toEqual(new Set([TIME.name]));
  });

  it("makes no call of a tag that it quotes from a text", async () => {
    const { decoder, wanted } = scriptedDecoder("");
    wanted.push(...vocabulary.encode([`It says: ${written("get_time", "{}")}`]));
    const pieces = [];
    const output = { text: (piece) => pieces.push(piece), call: () => expect.unreachable() };
    await format.answer(decoder, { system: "", messages: [], tools: TOOLS }, output);
    expect(pieces.join("")).toBe("It says:");
  });

  it("gives up a choice when half precision overflows", async () => {
    const prefixCache = { held: () => 0, logitsAfter: async () => new Float32Array(151936).fill(NaN) };
    await expect(new Decoder({ prefixCache, vocabulary }, []).choose([["yes"], ["no"]])).rejects.toThrow(
      CutShort,
    );
  });

  it("never thinks aloud", async () => {
    const { generated, wanted } = await answer("<think>Hm.");
    expect(generated.length).toBeGreaterThan(0);
    expect(generated).not.toContain(wanted[0]);
  });

  it("gives up a call that outgrows the reply", async () => {
    await expect(answer(written("get_forecast", `{"city": "${"far ".repeat(400)}"}`))).rejects.toThrow(
      CutShort,
    );
  });
});
