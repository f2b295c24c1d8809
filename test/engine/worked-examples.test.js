import { describe, expect, it } from "vitest";
import { writeCall } from "../../src/shared/call-syntax";
import { workedExamples } from "../../src/engine/formats/worked-examples";
import { vocabulary } from "../support/qwen3-vocabulary";
import { answerTo } from "../support/scripted-model";

const format = workedExamples(vocabulary);
const parameters = {
  type: "object",
  properties: { size: { enum: ["S", "M"] }, count: { type: "integer" } },
  required: ["size"],
};
const tools = ["add", "add_all"].map((name) => ({ name, description: "Add.", parameters }));

describe("a model with no tool training", () => {
  it("is shown signatures, and the chat as the examples write it", () => {
    const call = writeCall({ name: "add", arguments: { size: "S" } });
    const messages = [
      { role: "user", content: "Two small" },
      { role: "assistant", content: call + call },
      ...["One.", "Two."].map((content) => ({ role: "tool", content })),
    ];
    const text = vocabulary.decode(vocabulary.encode(format.render({ system: "Help.", tools, messages })));
    expect(text).toContain('add_all: Add.\n size: "S"|"M"\n count?: integer\n\nRequest: Two small');
    expect(text).toContain('Call: add {"size": "S"}\nCall: add {"size": "S"}\n');
    expect(text).toContain("Result: One.\nResult: Two.");
  });

  it.each(["add", "add_all"])("calls %s, though one name starts the other", async (name) => {
    const { calls } = await answerTo(format, { tools }, `Call: ${name} {"size": "M"}\n`);
    expect(calls).toEqual([{ name, arguments: { size: "M" } }]);
  });

  it("replies without the label", async () => {
    expect(await answerTo(format, { tools }, "Reply: Hello there.")).toMatchObject({
      text: "Hello there.",
      calls: [],
    });
  });
});
