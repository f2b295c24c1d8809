import { lastValueFrom, toArray } from "rxjs";
import { describe, expect, it, vi } from "vitest";
import { runLocalAgent } from "../../src/index";
import {
  adapterOn,
  ask,
  assistant,
  CACHED,
  call,
  collect,
  deferred,
  failed,
  namesOf,
  never,
  ok,
  only,
  play,
  reader,
  scripted,
  settle,
  textOf,
  tool,
  typesOf,
  used,
  user,
} from "./support";

const sleep = (ms) => new Promise((resolve) => setTimeout(resolve, ms));
const tools = [tool("add"), reader("look")];
const rolesOf = ({ messages }) => messages.map(({ role }) => role);

describe("a step", () => {
  it("B2: gives its parts in order, with usage and model, and then runs its calls", async () => {
    const replies = [
      { text: `On it.\n${call("add", { n: 1 })}`, usage: { inputTokens: 9 }, model: "m" },
      { text: "Done." },
    ];
    const provider = scripted([], { generate: async () => replies.shift() });
    const parts = await collect(adapterOn(provider).run(ask("Add", { tools })));
    const [{ messageId }, second] = only(parts, "message-start");
    const { id } = only(parts, "tool-call")[0];
    expect(parts).toEqual([
      { type: "step-start", step: 1 },
      { type: "message-start", messageId },
      { type: "text-delta", messageId, delta: "On it." },
      { type: "tool-call", messageId, id, name: "add", input: { n: 1 } },
      { type: "step-finish", step: 1, usage: { inputTokens: 9 }, model: "m" },
      { type: "tool-result", id, output: ok("fine") },
      { type: "step-start", step: 2 },
      second,
      { type: "text-delta", messageId: second.messageId, delta: "Done." },
      { type: "step-finish", step: 2 },
      { type: "finish", reason: "stop" },
    ]);
  });

  it("streams text before the generation ends, and never its markup", async () => {
    const seen = deferred();
    const pieces = ["<think>hm</think>", "Let me ", "look.<tool", '_call>{"name":"look"}</tool_call>'];
    const stream = async ({ onToken }) => (pieces.forEach(onToken), await seen.promise, pieces.join(""));
    const run = adapterOn(scripted([stream, " Found."])).run(ask("Hi", { tools }));
    const parts = await collect(run, ({ delta }) => delta === "look." && seen.resolve());
    expect(only(parts, "text-delta").map(({ delta }) => delta)).toEqual(["Let me ", "look.", "Found."]);
  });

  it("A3: takes instructions and maxSteps from the agent where it sets them", async () => {
    const options = { instructions: "From options.", maxSteps: 3 };
    const as = (agent) => play([call("look")], ask("Hi", { tools, agent: { id: "a", ...agent } }), options);
    const own = await as({ instructions: ["One.", "Two."], maxSteps: 2 });
    expect(own.prompts[0].system).toMatch(/About this site:\nOne\.\nTwo\.$/);
    expect(own.ran).toHaveLength(2);
    expect(own.parts.at(-1)).toEqual({ type: "finish", reason: "max-steps" });
    const plain = await as({ instructions: [] });
    expect(plain.prompts[0].system.endsWith("From options.")).toBe(true);
    expect(plain.ran).toHaveLength(3);
    expect((await as({ maxSteps: 0 })).parts).toEqual([
      { type: "error", error: expect.stringContaining("maxSteps") },
    ]);
  });

  it.each([
    ["rejects", { generate: () => Promise.reject(new Error("No memory.")) }, "No memory."],
    ["throws", { generate: () => JSON.parse("{") }, "JSON"],
    ["rejects with a string", { generate: () => Promise.reject("No.") }, "No."],
    ["rejects with no message", { generate: () => Promise.reject(new RangeError()) }, "RangeError"],
    ["rejects with a bare object", { generate: () => Promise.reject(Object.create(null)) }, "No reason"],
    ["returns nothing", { generate: async () => {} }, "{ text }"],
    ["cannot measure", { fits: () => Promise.reject(new Error("No gauge.")) }, "No gauge."],
    ["measures for ever", { fits: never }, "took too long"],
    ["ignores its signal", { generate: never }, "took too long"],
  ])("A14, A15, B3, B14: a provider that %s gives one error, with no code", async (_, members, cause) => {
    const adapter = adapterOn(scripted([], members), { stepTimeoutMs: 20 });
    for (let attempt = 0; attempt < 2; attempt++) {
      expect(await collect(adapter.run(ask()))).toEqual([
        { type: "error", error: expect.stringContaining(cause) },
      ]);
    }
  });

  it("A15, B6: the limit counts neither a load, a slow reader nor a slow tool", async () => {
    const provider = scripted([call("add"), "Done."], { now: CACHED, load: () => sleep(60) });
    const request = ask("Hi", { tools, respond: () => sleep(60).then(() => ok("")) });
    const run = adapterOn(provider, { stepTimeoutMs: 30 }).run(request);
    expect(textOf(await collect(run, ({ type }) => type === "step-start" && sleep(60)))).toBe("Done.");
  });

  it("takes Infinity as no limit", async () => {
    expect((await play([() => sleep(10).then(() => "Hi")], ask(), { stepTimeoutMs: Infinity })).text).toBe(
      "Hi",
    );
  });
});

describe("calls", () => {
  it("B4: wait for the reader to come back after step-finish", async () => {
    const request = ask("Hi", { tools });
    const run = adapterOn(scripted([call("add") + call("look")])).run(request);
    while ((await run.next()).value.type !== "step-finish");
    await settle();
    expect(request.ran).toEqual([]);
    await run.next();
    await run.return();
    await settle();
    expect(namesOf(request.ran)).toEqual(["add"]);
  });

  it("B4: return() during a generation settles at once, and stops it", async () => {
    const provider = scripted([never]);
    const run = adapterOn(provider).run(ask());
    const pending = run.next();
    await settle();
    await run.return();
    expect((await pending).done).toBe(true);
    expect(provider.prompts[0].signal.aborted).toBe(true);
  });

  it("B5: run one at a time, each with one result or error", async () => {
    const log = [];
    async function respond({ name }) {
      log.push(`${name} began`);
      await settle();
      log.push(`${name} ended`);
      return name === "add" ? failed("Sold out.") : ok("Seen.");
    }
    const { parts } = await play([call("add") + call("look"), "Hm."], ask("Hi", { tools, respond }));
    const [first, second] = only(parts, "tool-call");
    expect(log).toEqual(["add began", "add ended", "look began", "look ended"]);
    expect(only(parts, "tool-error")).toEqual([{ type: "tool-error", id: first.id, error: "Sold out." }]);
    expect(only(parts, "tool-result")).toEqual([{ type: "tool-result", id: second.id, output: ok("Seen.") }]);
  });

  it("B6: a declined call is never retried, whatever its arguments", async () => {
    const request = ask("Hi", { tools, respond: () => failed("Error [cancelled]: The person said no.") });
    const { ran, text } = await play([call("add"), call("add"), call("add", { n: 2 }), "Added!"], request);
    expect(ran).toHaveLength(1);
    expect(text).toBe("I didn't do “Add”, because it wasn't approved.");
  });

  it("B7: the tools are read again for each generation", async () => {
    const request = ask("Hi", {
      get tools() {
        return request.ran.length > 0 ? [tool("pay")] : tools;
      },
    });
    const { prompts, ran } = await play([call("add"), call("pay"), "Paid."], request);
    expect(prompts.map((prompt) => namesOf(prompt.tools))).toEqual([["add", "look"], ["pay"], ["pay"]]);
    expect(namesOf(ran)).toEqual(["add", "pay"]);
  });

  it("B8: a delegate runs nested, and the provider goes idle only after both", async () => {
    const provider = scripted([call("delegate_to_help"), "Inner.", "Outer."], { idle: vi.fn() });
    const adapter = adapterOn(provider);
    const many = [...Array.from({ length: 40 }, (_, n) => tool(`hi_${n}`)), tool("delegate_to_help")];
    const respond = async () => ok(textOf(await collect(adapter.run(ask("Help")))));
    expect(textOf(await collect(adapter.run(ask("Hi", { tools: many, respond }))))).toBe("Outer.");
    expect(namesOf(provider.prompts[0].tools)).toContain("delegate_to_help");
    expect(provider.prompts[2].messages.at(-1).content).toBe("Inner.");
    expect(provider.idle).toHaveBeenCalledOnce();
  });

  it.each(["step-start", "step-finish", "tool-result"])("B12: an abort at %s ends the run", async (at) => {
    const controller = new AbortController();
    const request = ask("Hi", { tools, signal: controller.signal });
    const run = adapterOn(scripted([call("add") + call("look")])).run(request);
    const parts = await collect(run, ({ type }) => type === at && controller.abort());
    expect(parts.at(-1)).toEqual({ type: "finish", reason: "aborted" });
    expect(request.ran).toHaveLength(at === "tool-result" ? 1 : 0);
  });

  it("B12: a run that is aborted already asks the model nothing", async () => {
    const { parts, prompts } = await play(["Hi"], ask("Hi", { signal: AbortSignal.abort() }));
    expect(parts).toEqual([{ type: "finish", reason: "aborted" }]);
    expect(prompts).toEqual([]);
  });
});

describe("history", () => {
  it("B9: Retry goes on from the last result, and does not repeat its call", async () => {
    const messages = [user("Add one"), assistant(used("add", { n: 1 }, { output: ok("Added.") }))];
    const { prompts, ran, text } = await play([call("add", { n: 1 }), "Done."], ask("", { messages, tools }));
    expect(prompts[0].messages.slice(1)).toEqual([
      { role: "assistant", content: call("add", { n: 1 }) },
      { role: "tool", name: "add", content: "Added." },
    ]);
    expect(ran).toEqual([]);
    expect(text).toContain("I didn't repeat");
  });

  it("B10: may begin anywhere, and hold cancelled calls and another adapter's turns", async () => {
    const foreign = assistant(
      { type: "reasoning", text: "Secret" },
      "Use <tool_call>x",
      used("add", null, { state: "cancelled" }),
      "Okay.",
    );
    const { prompts } = await play(
      ["Hi"],
      ask("", { messages: [assistant("Orphan"), user("A"), foreign, assistant(), user("B")] }),
    );
    expect(prompts[0].messages.map(({ content }) => content)).toEqual([
      "A",
      `Use${call("add")}`,
      expect.stringMatching(/^Error \[cancelled\]/),
      "Okay.",
      "B",
    ]);
    const headless = await play(["Hi"], ask("", { messages: [foreign] }));
    expect(rolesOf(headless.prompts[0])).toEqual(["user", "assistant", "tool"]);
  });

  it("B11: tools are chosen by the last text part, and the model sees every part", async () => {
    const provider = scripted();
    const messages = [user("Now on the invoices page.", "What is the weather?")];
    const request = ask("", { messages, tools: [tool("list_invoices"), tool("get_weather")] });
    await collect(runLocalAgent(provider, request, { maxTools: 1 }));
    expect(namesOf(provider.prompts[0].tools)).toEqual(["get_weather"]);
    expect(provider.prompts[0].messages[0].content).toBe("Now on the invoices page.\n\nWhat is the weather?");
  });

  it("B14: a message that cannot fit is a bad_request", async () => {
    const provider = scripted([], { fits: async () => false });
    expect(await collect(adapterOn(provider).run(ask()))).toEqual([
      { type: "error", code: "bad_request", error: expect.stringContaining("too long") },
    ]);
  });
});

describe("fallback", () => {
  function breaking(script, more) {
    const snap = ({ onToken }) => {
      if (more?.says) onToken(more.says);
      provider.broken = "No GPU.";
      return "An echo.";
    };
    const provider = scripted([...script, snap], more);
    return provider;
  }

  it("A12, A14, B9: a stored model takes over mid-run, from the last result", async () => {
    const next = scripted(["Done."], { now: CACHED });
    const [adapter, request, reports] = [
      adapterOn([breaking([call("add")]), next]),
      ask("Hi", { tools }),
      [],
    ];
    adapter.diagnostics$.subscribe((diagnostic) => reports.push(diagnostic));
    const parts = await collect(adapter.run(request));
    expect(textOf(parts)).toBe("Done.");
    expect(request.ran).toHaveLength(1);
    expect(only(parts, "step-start").map(({ step }) => step)).toEqual([1, 2]);
    expect(rolesOf(next.prompts[0])).toEqual(["user", "assistant", "tool"]);
    expect(reports).toEqual([{ type: "fallback", from: "scripted", reason: "No GPU." }]);
  });

  it("A12, B2: a step that had begun to speak is closed first", async () => {
    const parts = await collect(adapterOn([breaking([], { says: "Well" }), scripted()]).run(ask()));
    expect(only(parts, "step-finish").map(({ step }) => step)).toEqual([1, 2]);
  });

  it.each([
    ["prompt-api", "Chrome's built-in model can't run on this device. "],
    ["other", "Scripted can't run on this device: No GPU. "],
  ])("A12: with nothing ready after %s breaks, the reply asks for the download", async (id, opening) => {
    const adapter = adapterOn([breaking([], { id }), scripted([], { now: { state: "needs-download" } })]);
    const parts = await collect(adapter.run(ask()));
    expect(typesOf(parts)).toEqual(["message-start", "text-delta", "finish"]);
    expect(textOf(parts)).toBe(`${opening}Download the on-device model below, then send your message again.`);
    expect(adapter.status()).toEqual({ state: "needs-download" });
  });
});

describe("Part C", () => {
  it("a provider with five members gets the documented request, through run$ too", async () => {
    const provider = scripted([call("add"), "Done."]);
    const parts = await lastValueFrom(adapterOn(provider).run$(ask("Hi", { tools })).pipe(toArray()));
    expect(textOf(parts)).toBe("Done.");
    expect(provider.prompts[0].signal.aborted).toBe(false);
    expect(provider.prompts[0].tools).toStrictEqual([
      { name: "add", description: "", parameters: { type: "object" } },
      { name: "look", description: "", parameters: { type: "object" }, annotations: { readOnlyHint: true } },
    ]);
  });

  it("runLocalAgent loads a stored model once, outside the limit, and never downloads", async () => {
    const stored = scripted([call("look"), "Done."], { now: CACHED, prepare: vi.fn(() => sleep(60)) });
    const run = runLocalAgent(stored, ask("Hi", { tools }), { stepTimeoutMs: 30 });
    expect(textOf(await collect(run))).toBe("Done.");
    expect(stored.prepare).toHaveBeenCalledTimes(1);

    const absent = scripted(undefined, { now: { state: "needs-download" }, prepare: vi.fn() });
    expect(textOf(await collect(runLocalAgent(absent, ask())))).toBe("Hello.");
    expect(absent.prepare).not.toHaveBeenCalled();
    expect(() => runLocalAgent(absent, ask(), { maxTools: 0 })).toThrow("maxTools");
  });

  it("runLocalAgent ends with the reason when its provider is broken", async () => {
    const parts = await collect(runLocalAgent(scripted([], { broken: "No GPU." }), ask()));
    expect(parts).toEqual([{ type: "error", error: "Scripted can't run on this device: No GPU." }]);
  });
});
