import { mkdtemp, rm, writeFile } from "node:fs/promises";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { expect, onTestFinished, test } from "vitest";
import { toEvalCase, toTuningChat } from "../../src/chat";
import { readCases } from "../../src/cli/eval/cases";
import { readChatFile } from "../../src/cli/tune/chat-file";
import { play } from "../../src/cli/tune/replay-chat";
import { writtenPage } from "../../src/cli/tune/scripted-page";
import { call, scripted } from "../contract/support";
import { open } from "./open";
import { runnable } from "./support";

const instructions = "Sell lamps.\nBe brief.";
const inputSchema = {
  type: "object",
  properties: { id: { type: "string" }, colour: { $ref: "#/$defs/Colour" } },
  required: ["id"],
  $defs: { Colour: { enum: ["red", "blue"] } },
};
const tools = () => [
  runnable("find", { annotations: { readOnlyHint: true }, execute: () => [{ id: "p_701", name: "Globe" }] }),
  runnable("add", { description: "Add a lamp\nto the cart.", inputSchema }),
  runnable("pay", { annotations: { destructiveHint: true }, execute: () => ({ error: "No card" }) }),
];
const add = call("add", { id: "p_701", colour: "red" });

/** Plays `script` in a real chat. Every call that waits gets `answer`. */
async function converse(script, said, answer = "approve") {
  const opened = open(script, { tools: tools(), instructions, describePage: () => "On the home page." });
  opened.chat.state$.subscribe(({ approval }) => approval && opened.chat[answer](approval.id));
  for (const text of said) await opened.say(text);
  return { ...opened, page: { tools: await opened.chat.tools(), instructions, today: "2029-03-14" } };
}

async function readCase(line) {
  const folder = await mkdtemp(join(tmpdir(), "cases-"));
  onTestFinished(() => rm(folder, { recursive: true }));
  await writeFile(join(folder, "one.jsonl"), line);
  return (await readCases(join(folder, "one.jsonl")))[0];
}

/** Each chat of a file, as the exchanges that `tune` would train on. */
async function readChats(text) {
  const [site] = readChatFile("chats.txt", text, (problem) => expect.fail(problem));
  const stage = {
    instructions: site.instructions,
    written: true,
    open: (lines) => writtenPage(site.tools, lines),
  };
  return { site, chats: await Promise.all(site.chats.map((chat) => play(chat, stage))) };
}

const read = ({ system, messages }) => [system, messages];

test("an eval case gives the model the prompt that it had, and expects the first calls that ran", async () => {
  const script = [call("find"), "A Globe.", call("add"), add, "Added."];
  const { state, page, provider } = await converse(script, ["Any lamps?", "Add it in red"]);
  const trial = await readCase(toEvalCase(state(), page));
  const again = scripted([add]);
  expect((await trial.run({ provider: again, extraTools: [] })).passed).toBe(true);
  expect(read(again.prompts[0])).toEqual(read(provider.prompts[2]));
  expect(again.prompts[0].today).toBe("Wednesday 2029-03-14");
  expect((await trial.run({ provider: scripted(["No."]), extraTools: [] })).passed).toBe(false);
});

test("an eval case expects no call after prose, and reads no call into a reply's words", async () => {
  const { state, page } = await converse(["[call] pay {oops", "Hello."], ["Hi", "Hi again"]);
  expect((await readCase(toEvalCase(state(), page))).expected).toEqual([]);
  expect(() => toEvalCase({ messages: [] }, page)).toThrow(/needs a conversation/);
});

test("a chat for tuning trains on the prompts and answers that the model had", async () => {
  const script = [call("find"), "One lamp:\nthe Globe.", call("add"), add, "Added."];
  const { state, page, provider } = await converse(script, ["Any lamps?\nA: yes", "Add it in red"]);
  const { site, chats } = await readChats(toTuningChat(state(), page));
  expect(chats[0].map(({ answer }) => answer)).toEqual(script);
  expect(chats[0].map(({ prompt }) => read(prompt))).toEqual(provider.prompts.map(read));
  expect(chats[0].map(({ wrong }) => wrong)).toEqual([false, false, true, false, false]);
  expect(site.today).toBe("2029-03-14");
  expect(site.tools[2].annotations).toEqual({ destructiveHint: true });
  expect(site.tools[1].inputSchema.properties.colour.enum).toEqual(["red", "blue"]);
});

const breaking = () => Promise.reject(new Error("Out of memory."));

test.each([
  ["a failed call", [call("pay"), "Hello."], "approve"],
  ["a declined call", [call("pay"), "Hello."], "decline"],
  ["a message with no answer", [breaking, "Hello."], "approve"],
  ["a reply that broke off", [call("find"), breaking, "Hello."], "approve"],
])("a chat for tuning can be read with %s in it", async (_, script, answer) => {
  const { state, page } = await converse(script, ["Pay", "Hi"], answer);
  const { chats } = await readChats(toTuningChat(state(), page));
  expect(chats.flat().at(-1).answer).toBe("Hello.");
});
