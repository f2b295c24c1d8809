import { describe, expect, it } from "vitest";
import { adapterOn, ask, call, collect, failed, ok, play, reader, scripted, textOf, tool } from "./support";

const CLAIM = "I paid it.";
const inputSchema = { type: "object", properties: { note: { type: "string" } } };
const tools = [tool("pay", { inputSchema }), tool("save"), reader("look")];
const paying = (result) =>
  ask("Pay it", { tools, respond: ({ name }) => (name === "pay" ? result : ok("")) });

function crash() {
  throw new Error("Out of memory.");
}

describe.each([
  ["declined", {}, failed("Error [cancelled]: No."), "I didn't do “Pay”, because it wasn't approved."],
  ["failed", {}, failed("No funds."), "I couldn't do “Pay”: No funds."],
  ["refused", { note: [] }, ok(""), "I didn't do “Pay”, because a detail is missing or wrong."],
])("prose before a call that is %s is corrected", (_, input, result, correction) => {
  const first = CLAIM + call("pay", input);

  it.each([
    ["repeats the claim", [CLAIM]],
    ["says nothing", [""]],
    ["asks a question", ["Anything else?"]],
    ["looks something up", [call("look"), "Anything else?"]],
    ["changes something else", [call("save"), "Saved."]],
    ["runs out of steps", [call("look")]],
    ["fails", [crash]],
  ])("when the model then %s", async (_, rest) => {
    const { text } = await play([first, ...rest], paying(result));
    expect(text.slice(0, CLAIM.length)).toBe(CLAIM);
    expect(text.slice(CLAIM.length)).toContain(correction);
    expect(text.slice(CLAIM.length)).not.toContain(CLAIM);
  });

  it("when the provider then breaks, and there is no other", async () => {
    const provider = scripted([first, () => (provider.broken = "No GPU.")]);
    const text = textOf(await collect(adapterOn(provider).run(paying(result))));
    expect(text).toContain(correction);
    expect(text).toContain("No GPU.");
  });
});

it("corrects the prose when a guard's side question fails, and still ends in that error", async () => {
  const { parts, text } = await play([CLAIM + call("pay", { amount: 750 }), crash], paying(ok("")));
  expect(text).toContain("I didn't do “Pay”");
  expect(parts.at(-1)).toEqual({ type: "error", error: "Out of memory." });
});

it.each([
  ["the call worked", CLAIM, ok("Paid.")],
  ["no prose came before the call", "", failed("No funds.")],
])("adds nothing to an error if %s", async (_, prose, result) => {
  expect((await play([prose + call("pay"), crash], paying(result))).text).toBe(prose);
});
