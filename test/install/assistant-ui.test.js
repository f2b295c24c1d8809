import { afterAll, beforeAll, expect, test } from "vitest";
import { call } from "../contract/support";
import { serveChatPage } from "../support/chat-site";
import { launchChromium } from "../support/chromium";

let site, browser;

beforeAll(async () => {
  [site, browser] = await Promise.all([serveChatPage(), launchChromium()]);
});

afterAll(async () => {
  await browser?.close();
  site?.close();
});

async function open(script, state) {
  const page = await site.open(browser);
  await page.evaluate((given) => window.openThread(...given), [script, state]);
  await page.getByRole("textbox").waitFor();
  const press = (name) => page.getByRole("button", { name }).last().click();
  const reply = () => page.evaluate(() => window.runtime.thread.getState().messages.at(-1));
  return {
    page,
    press,
    reply,
    ran: () => page.evaluate(() => window.ran),
    read: () => page.evaluate(() => window.prompts.at(-1).messages.map(({ content }) => content)),
    ends: (status) =>
      expect.poll(async () => (await reply()).status, { timeout: 20_000 }).toMatchObject(status),
    async send(text) {
      await page.getByRole("textbox").fill(text);
      await press("Send");
    },
  };
}

test("text streams as text, Stop ends the generation, and Reload answers afresh", async () => {
  const { page, press, send, ends, read, reply } = await open(["<b>Once</b>…", "Twice."]);
  await send("Hi");
  await page.getByText("<b>Once</b>").waitFor();
  await press("Stop");
  await ends({ type: "incomplete", reason: "cancelled" });
  expect(await page.evaluate(() => window.prompts[0].signal.aborted)).toBe(true);
  await press("Reload");
  await ends({ type: "complete" });
  expect([(await reply()).content, await read()]).toMatchObject([[{ text: "Twice." }], ["Hi"]]);
});

test("a read-only call runs at once, and each other call waits for the library's own approval", async () => {
  const script = [call("look"), call("buy", { n: 1 }), call("buy", { n: 2 }), "Bought.", "Bye."];
  const { page, press, send, ends, ran, read } = await open(script);
  await send("Buy two");
  await ends({ type: "requires-action" });
  expect(await ran()).toEqual([["look", {}]]);
  await press("Allow");
  await page.locator(".call").nth(2).waitFor();
  await press("Decline");
  await ends({ type: "complete" });
  expect((await ran()).slice(1)).toEqual([["buy", { n: 1 }]]);
  expect(await page.locator(".call").allTextContents()).toEqual(
    [/look ran/, /buy ran/, /denied/].map((text) => expect.stringMatching(text)),
  );
  const before = await read();
  await send("Thanks");
  await page.getByText("Bye.").waitFor();
  expect(await read()).toEqual([...before, expect.stringMatching(/didn't do “Buy”/), "Thanks"]);
});

test("the model context gives instructions, and tools that need approval", async () => {
  const { page, press, send, ends, ran } = await open([call("paint", { color: "red" }), "Painted."]);
  const schema = { type: "object", properties: { color: { type: "string" } } };
  await page.evaluate((schema) => {
    const execute = (input) => void window.ran.push(input);
    const parameters = { "~standard": { jsonSchema: { input: () => schema } } };
    const tools = { paint: { parameters, execute }, off: { execute, disabled: true }, remote: {} };
    window.runtime.registerModelContextProvider({ getModelContext: () => ({ system: "Be brief.", tools }) });
  }, schema);
  await send("Paint it");
  await press("Allow");
  await page.getByText("Painted.").waitFor();
  await ends({ type: "complete" });
  expect(await ran()).toEqual([{ color: "red" }]);
  expect(await page.evaluate(() => window.prompts[0])).toMatchObject({
    system: expect.stringMatching(/Be brief\.$/),
    tools: [{ name: "buy" }, { name: "look" }, { name: "paint", parameters: schema }],
  });
});

test("A7: a message before the download is an error, and can be answered after it", async () => {
  const { page, press, send, ends } = await open(["Hello."], "needs-download");
  await send("Hi");
  await ends({ reason: "error", error: expect.stringMatching(/download it first/) });
  await page.evaluate(() => window.adapter.prepare());
  await press("Reload");
  await page.getByText("Hello.").waitFor();
});
