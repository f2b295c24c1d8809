import { describe, expect, it, vi } from "vitest";
import { runLocalAgent } from "../../src/index";
import { ask, call, collect, failed, ok, only, play, reader, scripted, textOf, tool } from "./support";

const billed = { type: "object", properties: { bill: { type: "string" } } };
const pay = tool("pay_bill", { title: "Pay a bill", inputSchema: billed });
const tools = [pay, reader("balance"), tool("open_account", { description: "Open your account." })];
const [paying, looking] = [call("pay_bill"), call("balance")];
const CLAIM = "I paid it.";

/** Plays `script` on a page where the payment answers with each of `answers` in turn. */
const run = (script, answers, more) =>
  play(
    script,
    ask("Pay", { tools, respond: ({ name }) => (name === pay.name ? answers.shift()() : ok("80")), ...more }),
  );
const declined = () => failed("Error [cancelled]: No.");
const refused = () => failed("No funds.");

describe("a change that did not happen", () => {
  it.each([
    [declined, "I didn't do “Pay a bill”, because it wasn't approved."],
    [refused, "I couldn't do “Pay a bill”: No funds."],
    [() => Promise.reject(new Error("Lost.")), "I can't tell whether “Pay a bill” worked: Lost."],
    [() => ({ status: "error", message: "No funds." }), "I couldn't do “Pay a bill”: No funds."],
    [() => ok('{"ok":false}'), "I couldn't do “Pay a bill”."],
    [
      () => failed("Call `open_account` first."),
      "I couldn't do “Pay a bill”: Call “Open your account” first.",
    ],
  ])("is still told after lookups (%#)", async (answer, told) => {
    expect((await run([paying, CLAIM + looking, looking, CLAIM], [answer])).text).toBe(told);
  });

  it("is told on a page that marks no lookups, where an answer after a failure is kept", async () => {
    const unmarked = { tools: [pay, tool("balance")] };
    expect((await run([paying, looking, CLAIM], [declined], unmarked)).text).not.toContain(CLAIM);
    expect((await run([paying, looking, "You have 80."], [refused], unmarked)).text).toBe(
      "You have 80.\n\nI couldn't do “Pay a bill”: No funds.",
    );
  });

  it("is told when its call was taken back, without the validator's words", async () => {
    const after = async (reply) => (await run([call("pay_bill", { bill: 1 }), looking, reply], [])).text;
    const told = "I didn't do “Pay a bill”, because a detail is missing or wrong. Please tell me more.";
    expect(await after(CLAIM)).toBe(told);
    expect(await after("There are two. Which?")).toBe(`There are two. Which?\n${told}`);
  });

  it("is told when the next record's call succeeds", async () => {
    const script = [call("pay_bill", { id: "Pay" }), call("pay_bill", { id: 80 }), "Paid one."];
    const { text } = await run([looking, ...script], [refused, () => ok("")]);
    expect(text).toBe("Paid one.\n\nI couldn't do “Pay a bill”: No funds.");
  });

  it("that threw is still mentioned after another try has succeeded", async () => {
    const answers = [() => Promise.reject(new Error("Lost.")), () => ok("")];
    expect((await run([paying, call("pay_bill", { bill: "gas" }), CLAIM], answers)).text).toBe(
      `${CLAIM}\n\nI can't tell whether “Pay a bill” worked: Lost.`,
    );
  });

  it("is not assumed when a lookup was only misnamed", async () => {
    expect((await run([call("get_balance"), looking, "You have 80."], [])).text).toBe("You have 80.");
  });

  it("is not told once it has been put right", async () => {
    expect((await run([paying, looking, paying, CLAIM], [refused, () => ok("")])).text).toBe(CLAIM);
    expect((await run([call("pay"), paying, CLAIM], [() => ok("")])).text).toBe(CLAIM);
  });

  it("is told when the run is out of steps", async () => {
    expect((await run([paying, looking], [declined])).text).toMatch(/wasn't approved.\nI ran out of steps/);
  });
});

describe("a generation that was cut", () => {
  const cut = call("open_account").slice(0, 30);

  it("in its second call is told, even after a lookup", async () => {
    const { text } = await run([paying + cut, looking, "Did both."], [() => ok("Paid.")]);
    expect(text).toBe("I did “Pay a bill”: Paid.\nI couldn't finish the rest. Please ask for it separately.");
  });

  it("is not told once the call has been made again", async () => {
    const { text } = await run([paying + cut, call("open_account"), "Did both."], [() => ok("")]);
    expect(text).toBe("Did both.");
  });

  it("in its prose is told", async () => {
    const provider = scripted([], { generate: async () => ({ text: "First you", truncated: true }) });
    expect(textOf(await collect(runLocalAgent(provider, ask())))).toBe(
      "First you\n\n(My answer was cut off.)",
    );
  });
});

it("B3: a signal that is none ends the run with an error that names it", async () => {
  const request = ask("Hi", { signal: new AbortController() });
  const error = [{ type: "error", error: expect.stringContaining("signal must be an AbortSignal") }];
  expect((await play(["Hello."], request)).parts).toEqual(error);
  expect(await collect(runLocalAgent(scripted(), request))).toEqual(error);
});

describe("wording", () => {
  const parts = (provider, options, more) =>
    collect(runLocalAgent(provider, ask("Pay", { tools, respond: refused, ...more }), options));

  it("replaces replies and errors, and a function is read late", async () => {
    let table = {};
    const respond = () => ((table = { "run.failed-with": "«{tool}» falló: {message}" }), refused());
    expect(textOf(await parts(scripted([paying, CLAIM]), { wording: () => table }, { respond }))).toBe(
      "«Pay a bill» falló: No funds.",
    );
    const full = scripted([], { fits: async () => false });
    expect(await parts(full, { wording: { "run.too-long": "Muy largo." } })).toEqual([
      { type: "error", error: "Muy largo.", code: "bad_request" },
    ]);
  });

  it("falls back to English when its function throws", async () => {
    const logged = vi.spyOn(console, "error").mockImplementation(() => {});
    const wording = () => JSON.parse("{");
    expect(textOf(await parts(scripted([""]), { wording }))).toMatch(/^I have no answer/);
    expect(logged).toHaveBeenCalledOnce();
    logged.mockRestore();
  });
});

it.each([
  [{ maxStep: 3 }, '"maxStep"'],
  [{ wording: { "run.nothing": "x" } }, "run.nothing"],
  [{ wording: { "run.done": 1 } }, "run.done"],
  [{ onTrace: true }, "onTrace"],
  [null, "options"],
])("the options %j throw", (options, named) => {
  expect(() => runLocalAgent(scripted(), ask(), options)).toThrow(named);
});

describe("the trace", () => {
  it("gives each prompt, output, refusal and result in order", async () => {
    const events = [];
    const script = [call("pay_bill", { sum: 60 }), "none", looking, ({ onToken }) => (onToken(CLAIM), CLAIM)];
    const provider = scripted(script);
    const parts = await collect(
      runLocalAgent(provider, ask("Pay", { tools }), { onTrace: (each) => events.push(each) }),
    );
    const ms = expect.any(Number);
    expect(events).toMatchObject([
      { type: "generation", step: 1, purpose: "step", provider: "scripted", output: script[0], ms },
      { type: "generation", step: 1, purpose: "numbers", output: "none" },
      {
        type: "call",
        step: 1,
        id: only(parts, "tool-call")[0].id,
        outcome: "refused",
        input: { sum: 60 },
        ms,
      },
      { type: "generation", step: 2, output: looking },
      { type: "call", step: 2, name: "balance", outcome: "done", result: "fine" },
      { type: "generation", step: 3, output: CLAIM, firstTokenMs: ms },
    ]);
    expect(events[2].result).toMatch(/^Error \[unseen\]/);
    expect(provider.prompts.at(-1)).toMatchObject({ ...events.at(-1).prompt, trace: true });
  });

  it("gives what a failed generation had written", async () => {
    const onTrace = vi.fn();
    const failing = ({ onToken }) => (onToken("Hel"), Promise.reject(new Error("Lost.")));
    await collect(runLocalAgent(scripted([failing]), ask(), { onTrace }));
    expect(onTrace.mock.calls).toMatchObject([[{ output: "Hel", error: "Lost." }]]);
  });

  it("is not asked of a provider unless it is wanted", async () => {
    expect((await play(["Hello."])).prompts[0]).not.toHaveProperty("trace");
  });
});
