import { Subject } from "rxjs";
import { afterEach, expect, test, vi } from "vitest";
import { outcomeOfCall } from "../../src/chat";
import { adapterOn, assistant, call, never, ok, scripted, used, user } from "../contract/support";
import { open } from "./open";
import { lastRead, runnable, stalling, until } from "./support";

const autoApprove = () => true;

afterEach(() => vi.unstubAllGlobals());

/** Gives the page a Navigation API, and returns a function that starts a navigation. */
function navigator() {
  const navigation = new EventTarget();
  vi.stubGlobal("navigation", navigation);
  const destination = { sameDocument: false, url: "https://shop.test/next" };
  return (more, type = "navigate") =>
    navigation.dispatchEvent(
      Object.assign(new Event(type), { destination, downloadRequest: null, userInitiated: false, ...more }),
    );
}

/** The state as a view would have saved it, were the page to go 30 ms after `execute` began. */
async function cutOff(execute, more) {
  const buy = runnable("buy", { execute: vi.fn(execute), ...more });
  const { chat, state, provider } = open([call("buy"), stalling("Bou")], { tools: [buy], autoApprove });
  chat.send("Buy it");
  await until(() => expect(buy.execute).toHaveBeenCalled());
  await new Promise((resolve) => setTimeout(resolve, 30));
  return { saved: JSON.stringify(state()), steps: provider.prompts.length };
}

test("the state holds a call before its tool runs", async () => {
  let saved;
  const { chat, buy, say } = open([call("buy"), "Bought."], { autoApprove });
  chat.state$.subscribe((state) => (saved = JSON.stringify(state)));
  buy.execute.mockImplementation(() => JSON.parse(saved).messages[1].parts[0].state);
  await say("Buy it");
  expect(buy.execute).toHaveReturnedWith("running");
});

test.each([
  ["JSON text", JSON.stringify],
  ["the state", (state) => state],
  ["its messages", ({ messages }) => messages],
])("a finished chat comes back from %s, and goes on", async (_, save) => {
  const first = open([call("look"), "Seen."], { describePage: () => "On A." });
  await first.say("Look");
  const next = open(["Bye."], { restore: save(first.state()) });
  expect(next.state()).toEqual(first.state());
  await next.say("Thanks");
  expect(lastRead(next.provider)).toEqual([...lastRead(first.provider), "Seen.", "Thanks"]);
});

test.each([
  ["a result", (go) => (go(), "Order 7 placed"), "Order 7 placed", "done"],
  ["no result", (go) => void go(), 'The site went to the page "Thank you".', "done"],
  ["no return", (go) => (go(), never()), 'The site went to the page "Thank you".', "done"],
  ["a failure", (go) => (go(), { error: "Log in first" }), /Log in first/, "failed"],
  ["a throw", (go) => (go(), Promise.reject(new Error("Broke"))), /may have taken effect/, "unknown"],
  ["the person's own click", (go) => (go({ userInitiated: true }), never()), /may have taken/, "unknown"],
  ["a cancelled navigation", (go) => (go(), go({}, "navigateerror"), never()), /may have taken/, "unknown"],
])("a reply cut off with %s is finished, and the call is not run again", async (_, act, read, outcome) => {
  const go = navigator();
  const { saved, steps } = await cutOff(() => act(go));
  vi.stubGlobal("document", { title: "Thank you", readyState: "complete" });
  // Only a call that is known to have failed may be tried again, on any page.
  const script = [...(outcome === "failed" ? [] : [call("buy")]), "Bought."];
  const next = open(script, { restore: saved, autoApprove });
  expect(steps).toBe(1);
  expect(next.state().running).toBe(true);
  await next.ended();
  expect(next.provider.prompts[0].messages.at(-1).content).toMatch(read);
  expect(outcomeOfCall(next.calls()[0])).toEqual(outcome);
  expect(next.buy.execute).not.toHaveBeenCalled();
});

test("half an answer is written afresh, with the tools that the new page registers late", async () => {
  const { saved } = await cutOff(() => "Paid");
  const tools = [];
  setTimeout(() => tools.push(runnable("print")), 200);
  setTimeout(() => tools.push(runnable("share")), 400);
  const next = open(["Bought."], { restore: saved, tools: () => tools });
  await next.ended();
  expect(next.parts().map(({ text, name }) => text ?? name)).toEqual(["Buy it", "buy", "Bought."]);
  expect(next.provider.prompts[0].tools.map(({ name }) => name)).toEqual(["print", "share"]);
});

test("a router that keeps the page lets the reply go on there", async () => {
  const go = navigator();
  const { buy, say, parts } = open([call("buy"), "Bought."], { autoApprove });
  buy.execute.mockImplementation(() => (go(), setTimeout(() => go({}, "navigatesuccess"), 20), "Paid"));
  await say("Buy it");
  expect(parts().at(-1).text).toBe("Bought.");
});

test("a card that was waiting lapses, and Retry asks again", async () => {
  const first = open([call("buy")]);
  first.chat.send("Buy it");
  const id = await first.asked();
  const next = open([call("buy"), "Bought."], { restore: first.state() });
  next.chat.approve(id);
  expect(next.state()).toEqual({
    messages: expect.anything(),
    running: false,
    error: expect.stringMatching(/didn't go/),
  });
  expect(outcomeOfCall(next.calls()[0])).toBe("not-run");
  next.chat.retry();
  next.chat.approve(await next.asked());
  await next.ended();
  expect(next.calls().map(outcomeOfCall)).toEqual(["done"]);
  expect(next.buy.execute).toHaveBeenCalledTimes(1);
});

test("a form shows that it awaits the person, and has not run until they submit it", async () => {
  const submitted$ = new Subject();
  const tools = [runnable("book", { submitted$, execute: never })];
  const { chat, state, calls } = open([call("book", { n: 2 })], { tools, autoApprove });
  const restoredOutcome = () => outcomeOfCall(open([""], { restore: state() }).calls()[0]);
  chat.send("Book for 2");
  await until(() => expect(state().awaitsSubmit).toMatchObject({ name: "book", input: { n: 2 } }));
  expect(restoredOutcome()).toBe("not-run");
  submitted$.next();
  expect(state().awaitsSubmit).toBeUndefined();
  expect(restoredOutcome()).toBe("unknown");
  chat.send("Book for 2");
  await until(() => state().awaitsSubmit.id);
  chat.stop();
  expect(state().awaitsSubmit).toBeUndefined();
  expect(calls().at(-1).state).toBe("cancelled");
});

const done = assistant(used("look", {}, { output: ok("Seen") }));

test.each([
  ["no call led to this page", { messages: [user("Add this"), assistant("Add")] }],
  ["the last attempt came to nothing", { messages: [user("Go"), done], resuming: true }],
  ["the model has wandered for long", { messages: [user("Go"), ...Array(12).fill(done)] }],
  ["a call is unreadable", { messages: [user("Go"), done, assistant({ type: "tool", name: "buy" })] }],
])("a cut reply waits for Retry where %s", (_, saved) => {
  const wording = { "chat.interrupted": "Unterbrochen." };
  const { state } = open([""], { restore: { ...saved, running: true }, wording });
  expect(state()).toMatchObject({ running: false, error: "Unterbrochen." });
});

const circular = [];
circular.push(circular);

test.each([
  [null],
  [""],
  ["{"],
  ['"text"'],
  [7],
  [circular],
  [{ messages: "none", running: true }],
  [[null, 1, [], { id: 1 }, { id: "a", role: "system", parts: [] }, { id: "a", role: "user", parts: {} }]],
  [[{ ...user("Hi", null, { type: "text", text: {} }), page: {} }]],
  [[{ ...assistant(used("a", null, { output: { content: 1 }, error: {} })), tools: [null], provider: 1 }]],
  [{ messages: [assistant(used("a", {}, { state: "running" }))], running: true, approval: { id: "a" } }],
])("junk from storage leaves a working chat: %#", async (restore) => {
  const { state, say, parts } = open(["Hello."], { restore });
  expect(state().running).toBe(false);
  expect(state().approval).toBeUndefined();
  await say("Hi");
  expect(state().error).toBeUndefined();
  expect(parts().at(-1).text).toBe("Hello.");
});

test("the adapter's wording reaches the chat's own sentences", () => {
  const adapter = adapterOn(scripted(), { wording: { "chat.interrupted": "Interrompu." } });
  const restore = { messages: [user("Hi")], running: true };
  expect(open([], { adapter, restore, wording: { "chat.yes": "Oui" } }).state().error).toBe("Interrompu.");
});

test("the result that stands for a navigation is marked as the model's alone, on every later page", async () => {
  const go = navigator();
  const next = open([], { restore: (await cutOff(() => void go())).saved });
  const [{ output }] = open([], { restore: next.state().messages }).calls();
  expect(output.content).toEqual([
    { type: "text", text: "The site went to another page.", annotations: { audience: ["assistant"] } },
  ]);
});
