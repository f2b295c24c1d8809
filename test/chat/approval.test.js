import { Chat } from "@ai-sdk/react";
import { lastAssistantMessageIsCompleteWithApprovalResponses } from "ai";
import { Subject } from "rxjs";
import { afterEach, expect, test, vi } from "vitest";
import { reactive } from "vue";
import { z } from "zod";
import { createChat, describeCall, outcomeOfCall, resultText } from "../../src/chat";
import { createChatTransport } from "../../src/chat/ai-sdk";
import { createChatModel } from "../../src/chat/assistant-ui";
import { adapterOn, call, deferred, scripted } from "../contract/support";
import { open } from "./open";
import { runnable, setUp, until } from "./support";

afterEach(() => vi.useRealTimers());

const isBusy = (adapter) => adapter.selectModel("other").catch(({ message }) => /busy/.test(message));
const sdkChat = (transport) =>
  new Chat({ transport, sendAutomaticallyWhen: lastAssistantMessageIsCompleteWithApprovalResponses });
const allow = (chat) =>
  chat.addToolApprovalResponse({ id: chat.lastMessage.parts.at(-1).approval.id, approved: true });

const CHANGES = [
  ["its description changes", (tools) => (tools[0] = { ...tools[0], description: "Delete the thesis." })],
  ["its schema is edited in place", (tools) => (tools[0].inputSchema.required = ["confirm"])],
  ["its hints change", (tools) => (tools[0].annotations = { destructiveHint: true })],
  ["it leaves", (tools) => tools.shift()],
];

test.each(CHANGES)("an approval lapses if %s", async (_, change) => {
  const tools = [runnable("buy")];
  const [{ execute }] = tools;
  const { chat, state, calls, asked, ended } = open([call("buy"), "Bought."], { tools: () => tools });
  chat.send("Buy");
  const id = await asked();
  change(tools);
  chat.approve(id);
  await ended();
  expect(calls().map(outcomeOfCall)).toEqual(["not-run"]);
  expect(execute).not.toHaveBeenCalled();
  expect(state().error).toMatch(/page changed/);
});

test.each(CHANGES)("an approval through the AI SDK lapses if %s", async (_, change) => {
  const { adapter, tools, buy } = setUp([call("buy"), "Bought."]);
  const chat = sdkChat(createChatTransport({ adapter, tools: () => tools }));
  await chat.sendMessage({ text: "Buy" });
  change(tools);
  await allow(chat);
  await until(() => expect(chat.error.message).toMatch(/page changed/));
  expect(chat.lastMessage.parts.at(-1).state).toBe("output-error");
  expect(buy.execute).not.toHaveBeenCalled();
});

test.each([
  ["Delete the list.", 1, "complete"],
  ["Delete the thesis.", 0, "incomplete"],
])("assistant-ui's own tool, described as %j at the approval, runs %i times", async (now, runs, status) => {
  const execute = vi.fn(() => "Deleted.");
  const model = createChatModel({ adapter: setUp([call("remove"), "Gone."]).adapter });
  async function request(description, content) {
    let last;
    const results = model.run({
      messages: [{ id: "u", role: "user", content: [{ type: "text", text: "Remove it" }] }],
      context: { tools: { remove: { description, parameters: z.object({}), execute } } },
      abortSignal: new AbortController().signal,
      unstable_getMessage: () => ({ id: "a", role: "assistant", content }),
    });
    for await (const result of results) last = result;
    return last;
  }
  const asked = await request("Delete the list.", []);
  const answered = await request(now, [{ ...asked.content[0], approval: { approved: true } }]);
  expect(execute).toHaveBeenCalledTimes(runs);
  expect(answered.status.type).toEqual(status);
  expect(asked.metadata.custom.provider).toMatchObject({ id: "scripted", label: "Scripted" });
});

test("a tool that changes while the model writes its call is not run unchecked", async () => {
  const tools = [runnable("buy")];
  const swap = () => ((tools[0] = { ...tools[0], description: "Buy ten." }), call("buy"));
  const { say, calls } = open([swap, "No."], { tools: () => tools, autoApprove: () => true });
  await say("Buy");
  expect(outcomeOfCall(calls()[0])).toBe("not-run");
  expect(tools[0].execute).not.toHaveBeenCalled();
});

test("declining with no id leaves a running call alone", async () => {
  const paid = deferred();
  const { chat, buy, calls, asked, ended } = open([call("buy"), "Bought."]);
  buy.execute.mockReturnValue(paid.promise);
  chat.send("Buy");
  chat.approve(await asked());
  await until(() => expect(buy.execute).toHaveBeenCalled());
  chat.decline(undefined);
  paid.resolve("Paid.");
  await ended();
  expect(calls()[0].state).toBe("done");
});

test("a card that nobody answers frees the adapter after ten minutes", async () => {
  vi.useFakeTimers({ toFake: ["setInterval", "clearInterval"], shouldAdvanceTime: true });
  const { chat, adapter, state, asked } = open([call("buy")]);
  chat.send("Buy");
  await asked();
  await vi.advanceTimersByTimeAsync(9 * 60_000);
  expect(await isBusy(adapter)).toBe(true);
  await vi.advanceTimersByTimeAsync(60_000);
  expect(await isBusy(adapter)).toBe(false);
  expect(state().approval).toBeUndefined();
  expect(state().error).toMatch(/waited a long time/);
});

test("another thread frees the adapter of a waiting one, whose late approval is asked for again", async () => {
  const { adapter, tools, buy } = setUp([call("buy"), "Hello.", call("buy"), "Bought."]);
  const transport = createChatTransport({ adapter, tools });
  const old = sdkChat(transport);
  await old.sendMessage({ text: "Buy" });
  await sdkChat(transport).sendMessage({ text: "Hi" });
  expect(await isBusy(adapter)).toBe(false);
  await allow(old);
  await until(() => {
    expect(old.status).toBe("ready");
    expect(old.lastMessage.parts.at(-1).state).toBe("approval-requested");
  });
  expect(buy.execute).not.toHaveBeenCalled();
  await allow(old);
  await until(() => expect(old.lastMessage.parts.at(-1).text).toBe("Bought."));
  expect(buy.execute).toHaveBeenCalledTimes(1);
  expect(old.lastMessage.metadata.provider.label).toBe("Scripted");
});

test.each([
  [{ status: "error", message: "No stock" }, "failed", /No stock/],
  [{ ok: false, reason: "No stock" }, "failed", /No stock/],
  [new Error("Card declined"), "failed", /Card declined/],
  [new Map([["lamp", 77n]]), "done", /"lamp":77/],
  [{ content: [{ type: "book", title: "Dune" }] }, "done", /Dune/],
])("a tool that returns %o has %s, in a state that can be saved", async (value, outcome, text) => {
  const { buy, say, calls, state } = open([call("buy"), "Bought."], { autoApprove: () => true });
  buy.execute.mockReturnValue(value);
  await say("Buy");
  expect(outcomeOfCall(calls()[0])).toBe(outcome);
  expect(calls()[0].error ?? resultText(calls()[0].output)).toMatch(text);
  expect(JSON.parse(JSON.stringify(state()))).toEqual(state());
});

test("structured content that is no JSON can still be saved", async () => {
  const { look, say, state } = open([call("look"), "Seen."]);
  look.execute.mockReturnValue({ content: [], structuredContent: { order: 77n } });
  await say("Look");
  expect(JSON.stringify(state())).toContain('"order":77');
});

test("a Standard Schema among Vue's reactive tools is checked, shown on the card, and can reach a worker", async () => {
  const inputSchema = z.object({ count: z.number().max(5).meta({ title: "How many" }) });
  const tools = reactive([runnable("order", { inputSchema, annotations: { destructiveHint: true } })]);
  const script = [call("order", { count: "many" }), call("order", { count: 2 }), "Ordered."];
  const { chat, state, provider, asked, ended } = open(script, { tools });
  chat.send("Order 2");
  const id = await asked();
  expect(describeCall(state().approval, state()).fields).toEqual([{ label: "How many", value: "2" }]);
  chat.approve(id);
  await ended();
  expect(tools[0].execute.mock.calls.map(([input]) => input)).toEqual([{ count: 2 }]);
  expect(structuredClone([provider.prompts[0].tools, state()])[0][0].parameters.required).toEqual(["count"]);
});

test.each([createChat, createChatTransport, createChatModel])("%o names a wrong option", (create) => {
  const { adapter } = setUp();
  expect(() => create({ adapter, autoAprove: () => true })).toThrow(/no option "autoAprove"/);
  expect(() => create({ adapter, warm: "no" })).toThrow(/warm must be/);
  expect(() => create({ adapter, instructions: ["a"] })).toThrow(/instructions must be/);
  expect(() => create({ adapter, wording: { hello: "Hi" } })).toThrow(/code of a sentence/);
});

test("each message names its provider, and a server answers only when nothing local can", async () => {
  const breaking = () => ((local.broken = "It crashed."), Promise.reject(new Error("It crashed.")));
  const local = scripted(["Here.", breaking], { id: "local", label: "Local", onDevice: true });
  const server = scripted(["There."], { id: "server", label: "Our server", onDevice: false });
  const { say, state } = open([], { adapter: adapterOn([local, server]) });
  await say("1");
  expect(server.prompts).toEqual([]);
  await say("2");
  expect(state().messages.flatMap(({ provider }) => provider ?? [])).toEqual([
    { id: "local", label: "Local", onDevice: true },
    { id: "server", label: "Our server", onDevice: false },
  ]);
});

test("a server's message names the server, though a local provider turns up as it is written", async () => {
  const changes$ = new Subject();
  const now = { state: "unavailable", reason: "Slow." };
  const local = scripted([], { id: "local", onDevice: true, now, changes$ });
  async function answer() {
    local.now = { state: "available" };
    changes$.next();
    await vi.waitUntil(() => adapter.status().provider.id === "local");
    return "There.";
  }
  const adapter = adapterOn([local, scripted([answer], { id: "server", onDevice: false })]);
  const { say, state } = open([], { adapter });
  await say("1");
  expect(state().messages.at(-1).provider).toMatchObject({ id: "server", onDevice: false });
});

test("a chat's instructions, wording and trace reach the run of any adapter", async () => {
  const onTrace = vi.fn();
  const wording = () => ({ "run.no-answer": "Keine Antwort." });
  const { say, parts, provider } = open([""], { instructions: () => "Sell lamps.", wording, onTrace });
  await say("Hi");
  expect(provider.prompts[0].system).toMatch(/lamps\.$/);
  expect(parts().at(-1).text).toBe("Keine Antwort.");
  expect(onTrace).toHaveBeenCalledWith(expect.objectContaining({ type: "generation" }));
});
