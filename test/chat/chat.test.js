import { Subject } from "rxjs";
import { expect, test, vi } from "vitest";
import { createChat, resultText, webMcpTools } from "../../src/chat";
import { adapterOn, CACHED, call, downloadable, never, ok, settle } from "../contract/support";
import { open } from "./open";
import { lastRead, runnable, setUp, stalling, until } from "./support";

test("text streams into a message, and Stop keeps it and ends the generation", async () => {
  const { chat, state, parts, provider } = open([stalling("<b>Once")]);
  chat.send("  Hi ");
  await until(() => expect(parts().map(({ text }) => text)).toEqual(["Hi", "<b>Once"]));
  chat.stop();
  expect(state().running).toBe(false);
  expect(parts()).toHaveLength(2);
  expect(provider.prompts[0].signal.aborted).toBe(true);
});

test.each([
  ["no hints", undefined, undefined, true],
  ["read-only", { readOnlyHint: true }, undefined, false],
  ["a hint that is not a boolean", { readOnlyHint: "false" }, undefined, true],
  ["hints that disagree", { readOnlyHint: true, consequentialHint: true }, undefined, true],
  ["a policy's yes", undefined, ({ input }, { name }) => name === "act" && input.n === 1, false],
  ["a policy's no", undefined, () => false, true],
  ["a policy's promise", undefined, async () => false, true],
  ["a policy that throws", undefined, () => JSON.parse("{"), true],
])("whether a call waits, with %s", async (_, annotations, autoApprove, waits) => {
  vi.spyOn(console, "error").mockImplementation(() => {});
  const act = runnable("act", { annotations });
  const { chat, state } = open([call("act", { n: 1 }), "Done."], { tools: [act], autoApprove });
  chat.send("Act");
  await until(() => expect(state().approval ?? !state().running).toBeTruthy());
  expect(Boolean(state().approval)).toEqual(waits);
  expect(act.execute).toHaveBeenCalledTimes(waits ? 0 : 1);
});

test.each([
  ["approve", "done", 1],
  ["decline", "cancelled", 0],
  ["stop", "cancelled", 0],
])("B6: %s settles a waiting call, and a later click changes nothing", async (press, outcome, runs) => {
  const { chat, calls, buy, asked, ended } = open([call("buy"), "Bought."]);
  chat.send("Buy");
  const id = await asked();
  chat.approve("another call");
  expect(calls()[0].state).toBe("awaiting-confirmation");
  chat[press](id);
  chat.approve(id);
  await ended();
  await settle();
  expect(calls()[0].state).toEqual(outcome);
  expect(buy.execute).toHaveBeenCalledTimes(runs);
});

test("a step's calls are shown and asked for one at a time", async () => {
  const { chat, calls, buy, asked, ended } = open([call("buy", { n: 1 }) + call("buy", { n: 2 }), "Both."]);
  chat.send("Buy two");
  for (const shown of [1, 2]) {
    const id = await asked();
    expect(calls()).toHaveLength(shown);
    chat.approve(id);
  }
  await ended();
  expect(buy.execute.mock.calls.map(([input]) => input)).toEqual([{ n: 1 }, { n: 2 }]);
});

test("Stop aborts a running tool, and says that it may have taken effect", async () => {
  const { chat, calls, look } = open([call("look")]);
  look.execute.mockImplementation(never);
  chat.send("Look");
  await until(() => expect(look.execute).toHaveBeenCalled());
  chat.stop();
  expect(look.execute.mock.calls[0][1].signal.aborted).toBe(true);
  expect(calls()[0]).toMatchObject({ state: "error", error: expect.stringMatching(/may have taken effect/) });
});

test.each([
  ["text", "text"],
  [undefined, ""],
  [ok("a block"), "a block"],
  [{ content: "a post", id: 1 }, '{"content":"a post","id":1}'],
  [{ content: [], page: 1 }, '{"content":[],"page":1}'],
])("a tool may return %j", async (value, text) => {
  const { chat, calls, look, ended } = open([call("look"), "Seen."]);
  look.execute.mockResolvedValue(value);
  chat.send("Look");
  await ended();
  expect(resultText(calls()[0].output)).toBe(text);
});

test("B9: retry carries on from the call that already ran", async () => {
  const breaking = ({ onToken }) => (onToken("Half"), Promise.reject(new Error("Out of memory.")));
  const { chat, state, parts, look, ended } = open([call("look"), breaking, "Seen."]);
  chat.send("Look");
  await ended();
  chat.stop();
  expect(state().error).toBe("Out of memory.");
  chat.retry();
  await ended();
  expect(parts().map(({ text, name }) => text ?? name)).toEqual(["Look", "look", "Seen."]);
  expect(state().error).toBeUndefined();
  expect(look.execute).toHaveBeenCalledTimes(1);
});

test("a new message cancels a waiting call, clear forgets all, and blank text is ignored", async () => {
  const { chat, state, calls, asked, ended } = open([call("buy"), "Hello."]);
  chat.send("Buy");
  await asked();
  chat.send("Never mind");
  await ended();
  expect(calls()[0].state).toBe("cancelled");
  chat.clear();
  chat.send(" \n");
  chat.retry();
  expect(state()).toEqual({ messages: [], running: false });
});

test("a subscriber may act on the chat, and later ones still end on the latest state", async () => {
  const { chat, state, ended } = open([stalling("Once")]);
  const seen = [];
  chat.messages$.subscribe((messages) => messages.length > 1 && chat.clear());
  chat.state$.subscribe((each) => seen.push(each));
  chat.send("Hi");
  await ended();
  expect(seen.at(-1)).toEqual(state());
  expect(state().messages).toEqual([]);
});

test("B11: the model alone reads the page's description, and only where it changed", async () => {
  const pages = ["On A.", "On A.", "On B."];
  const { chat, provider, parts, ended } = open(["Yes."], { describePage: () => pages.shift() });
  for (const text of ["1", "2", "3"]) {
    chat.send(text);
    await ended();
  }
  expect(lastRead(provider)).toEqual(["On A.\n\n1", "Yes.", "2", "Yes.", "On B.\n\n3"]);
  expect(parts().map(({ text }) => text)).toEqual(["1", "Yes.", "2", "Yes.", "3", "Yes."]);
});

test.each([
  ["a stored model", CACHED, true, 2],
  ["a stored model, when told not to", CACHED, false, 0],
  ["a model that needs a download", undefined, true, 0],
])("warming %s", async (_, now, warm, times) => {
  const provider = downloadable(now, ["Hi."], { load: async () => {}, warm: vi.fn(async () => {}) });
  const adapter = adapterOn(provider);
  const tools = Object.assign(() => [runnable("buy")], { changes$: new Subject() });
  const chat = createChat({ adapter, tools, warm });
  // Outside a browser, only a run starts detection.
  if (!now || !warm) chat.send("Hi");
  else await adapter.prepare();
  await settle();
  tools.changes$.next();
  await settle();
  chat.dispose();
  tools.changes$.next();
  await settle();
  expect(provider.warm).toHaveBeenCalledTimes(times);
  expect(provider.transfers).toEqual([]);
});

test("mistakes are named", async () => {
  const { adapter } = setUp();
  expect(() => createChat({})).toThrow(/adapter must be/);
  expect(() => createChat({ adapter, tools: { buy: {} } })).toThrow(/tools must be an array/);
  expect(() => createChat({ adapter, tools: [{ name: "buy" }] })).toThrow(/execute.*"buy"/);
  const { chat, state, ended } = open(undefined, { tools: webMcpTools() });
  chat.send("Hi");
  await ended();
  expect(state().error).toMatch(/no WebMCP.*polyfill/);
});
