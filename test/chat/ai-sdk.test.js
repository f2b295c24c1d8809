import { Chat } from "@ai-sdk/react";
import { lastAssistantMessageIsCompleteWithApprovalResponses, validateUIMessages } from "ai";
import { expect, test, vi } from "vitest";
import { createChatTransport } from "../../src/chat/ai-sdk";
import { call, deferred, downloadable, never, ok } from "../contract/support";
import { lastRead, setUp, stalling, until } from "./support";

/** `Chat` is what `useChat` holds. */
function open(script, { provider, messages } = {}) {
  const made = setUp(script, provider);
  const onToolCall = vi.fn();
  const chat = new Chat({
    transport: createChatTransport({ adapter: made.adapter, tools: made.tools }),
    sendAutomaticallyWhen: lastAssistantMessageIsCompleteWithApprovalResponses,
    onToolCall,
    messages,
  });
  const parts = () => chat.lastMessage.parts.filter(({ type }) => type !== "step-start");
  const answer = (approved) => chat.addToolApprovalResponse({ id: parts().at(-1).approval.id, approved });
  const said = (text) =>
    until(() => {
      expect(chat.status).toBe("ready");
      expect(parts().at(-1).text).toMatch(text);
    });
  return { ...made, chat, parts, answer, said, onToolCall };
}

test("text streams", async () => {
  const rest = deferred();
  const { chat, parts } = open([stalling("Once", rest.promise)]);
  const sent = chat.sendMessage({ text: "Hi" });
  await until(() => expect(parts()).toMatchObject([{ text: "Once", state: "streaming" }]));
  rest.resolve(" more");
  await sent;
  expect(parts()).toMatchObject([{ text: "Once more", state: "done" }]);
});

test("a read-only call runs at once, and later prompts begin with the earlier ones", async () => {
  const { chat, parts, provider, onToolCall } = open([call("look"), call("look", { n: 2 }), "Seen.", "Bye."]);
  await chat.sendMessage({ text: "Look" });
  const done = { type: "dynamic-tool", toolName: "look", state: "output-available", output: ok("look ran") };
  expect(parts()).toMatchObject([done, done, { text: "Seen." }]);
  const before = lastRead(provider);
  await chat.sendMessage({ text: "Thanks" });
  expect(lastRead(provider)).toEqual([...before, "Seen.", "Thanks"]);
  expect(onToolCall).not.toHaveBeenCalled();
  await validateUIMessages({ messages: chat.messages });
});

test("each call of a step waits for the SDK's own approval, within one message", async () => {
  const { chat, parts, buy, answer, said } = open([call("buy", { n: 1 }) + call("buy", { n: 2 }), "Bought."]);
  await chat.sendMessage({ text: "Buy two" });
  expect(parts()).toMatchObject([{ state: "approval-requested" }]);
  expect(buy.execute).not.toHaveBeenCalled();
  await answer(true);
  await until(() => expect(parts()[1].state).toBe("approval-requested"));
  await answer(false);
  await said(/didn't do “Buy”/);
  expect(parts().map(({ state }) => state)).toEqual(["output-available", "output-denied", "done"]);
  expect(chat.messages).toHaveLength(2);
  expect(buy.execute).toHaveBeenCalledTimes(1);
  await validateUIMessages({ messages: chat.messages });
});

test("a new message cancels a waiting call, and frees the adapter", async () => {
  const { chat, buy, provider, adapter } = open([call("buy"), "Fine."]);
  await chat.sendMessage({ text: "Buy" });
  await chat.sendMessage({ text: "Never mind" });
  expect(lastRead(provider).at(-2)).toMatch(/not approved/);
  expect(buy.execute).not.toHaveBeenCalled();
  await expect(adapter.selectModel("other")).rejects.not.toThrow(/busy/);
});

test("an approval in a restored conversation runs nothing", async () => {
  const first = open([call("buy")]);
  await first.chat.sendMessage({ text: "Buy" });
  const { parts, buy, answer, said } = open(["Bought."], { messages: structuredClone(first.chat.messages) });
  await answer(true);
  await said(/can't tell whether/);
  expect(parts()[0].state).toBe("output-error");
  expect(buy.execute).not.toHaveBeenCalled();
});

test("Stop ends the generation, and regenerate answers afresh", async () => {
  const { chat, parts, provider } = open([stalling("Once"), "Twice."]);
  void chat.sendMessage({ text: "Hi" });
  await until(() => expect(chat.status).toBe("streaming"));
  await chat.stop();
  expect(chat.status).toBe("ready");
  expect(provider.prompts[0].signal.aborted).toBe(true);
  await chat.regenerate();
  expect(chat.messages).toHaveLength(2);
  expect(parts()[0].text).toBe("Twice.");
  expect(lastRead(provider)).toEqual(["Hi"]);
});

test("Stop aborts an approved tool", async () => {
  const { chat, buy, answer } = open([call("buy")]);
  buy.execute.mockImplementation(never);
  await chat.sendMessage({ text: "Buy" });
  await answer(true);
  await until(() => expect(buy.execute).toHaveBeenCalled());
  await chat.stop();
  expect(buy.execute.mock.calls[0][1].signal.aborted).toBe(true);
});

test("A7: a message before the download is an error that starts none, and can be answered after it", async () => {
  const { chat, parts, provider, adapter } = open(undefined, { provider: downloadable() });
  await chat.sendMessage({ text: "Hi" });
  expect(chat.error.message).toMatch(/download it first/);
  expect(provider.transfers).toEqual([]);
  const prepared = adapter.prepare();
  await until(() => provider.transfers[0].resolve());
  await prepared;
  await chat.regenerate();
  expect(parts()[0].text).toBe("Hello.");
});

test("a system message gives the instructions", async () => {
  const messages = [{ id: "s", role: "system", parts: [{ type: "text", text: "Be brief." }] }];
  const { chat, provider } = open(undefined, { messages });
  await chat.sendMessage({ text: "Hi" });
  expect(provider.prompts[0].system).toMatch(/brief\.$/);
  expect(lastRead(provider)).toEqual(["Hi"]);
});
