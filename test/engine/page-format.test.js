import { describe, expect, it } from "vitest";
import { writeCall } from "../../src/shared/call-syntax";
import { formatFor } from "../../src/engine/formats";
import { spelled, vocabulary } from "../support/granite-vocabulary";

const toolsNamed = (names) =>
  [...names].map((name) => ({ name, description: `Does ${name}.`, parameters: {} }));
const MESSAGES = [
  { role: "user", content: "I am on the home page.\n\nOpen it" },
  { role: "assistant", content: writeCall({ name: "a", arguments: {} }) },
  { role: "tool", content: "Opened." },
  { role: "assistant", content: "It is open." },
  { role: "user", content: "Thanks" },
];

/** A format, as a function from a number of messages and the tools on offer to the text that the model reads. */
function openFormat() {
  const format = formatFor({ local_agent: { format: "page" } }, vocabulary);
  return (count, names, { fits = () => true, ...changes } = {}) => {
    const prompt = {
      system: "Help.",
      tools: toolsNamed(names),
      messages: MESSAGES.slice(0, count),
      ...changes,
    };
    return spelled(vocabulary.encode(format.renderNext(prompt, fits)));
  };
}

describe("the page model's prompt", () => {
  it("restates the request after results, without the page's note", () => {
    expect(openFormat()(3, "ab")).toContain("Opened.\n</tool_response>\nRequest: Open it<|end_of_text|>");
  });

  it("restates every paragraph that was typed, and both ends of a long request", () => {
    const restated = (typed) => {
      const messages = MESSAGES.slice(0, 3).with(0, { role: "user", content: `At home.\n\n${typed}`, typed });
      return openFormat()(3, "ab", { messages }).split("Request: ")[1];
    };
    expect(restated("Open it.\n\nThanks")).toMatch(/^Open it.\n\nThanks</);
    expect(restated(`Open it. ${"word ".repeat(200)}Thanks`)).toMatch(/^Open it\..{280,300}Thanks</);
  });

  it("only ever grows as tools come and go", () => {
    const render = openFormat();
    const [first, second, third] = [render(1, "abc"), render(3, "abd"), render(5, "abde")];
    expect(second.slice(0, first.length)).toBe(first);
    expect(third.slice(0, second.length)).toBe(second);
    expect(second.slice(first.length)).toMatch(/Gone: c\n<tools>\nd: Does d.\n<\/tools>\nRequest:/);
    expect(third.slice(second.length)).toMatch(/<tools>\ne: Does e.\n<\/tools>\nThanks/);
  });

  it("appends a tool whose description has changed", () => {
    const render = openFormat();
    const first = render(1, "a");
    const tools = [{ name: "a", description: "New.", parameters: {} }];
    expect(render(3, "", { tools }).slice(first.length)).toContain("a: New.");
  });

  it("goes on after a side question with no tools", () => {
    const render = openFormat();
    const first = render(1, "ab");
    render(1, "", { system: "Other." });
    expect(render(3, "ac").startsWith(first)).toBe(true);
  });

  it.each([
    ["another chat", 3, "ac", { messages: MESSAGES.slice(0, 3).with(0, { role: "user", content: "Hi" }) }],
    ["other instructions", 3, "ac", { system: "Other." }],
    ["a retry of the first step", 1, "ac", {}],
    ["a new request with mostly other tools", 5, "xy", {}],
    ["changes that no longer fit", 3, "ac", { fits: () => false }],
  ])("B10: starts afresh for %s", (_, count, names, changes) => {
    const render = openFormat();
    render(1, "ab");
    expect(render(count, names, changes)).toBe(openFormat()(count, names, changes));
  });
});
