import { afterAll, beforeAll, describe, expect, test } from "vitest";
import { call } from "../contract/support";
import { serveChatPage } from "../support/chat-site";
import { launchChromium } from "../support/chromium";

let site;

beforeAll(async () => {
  site = await serveChatPage();
});

afterAll(() => site?.close());

const ARRIVED = 'The site went to the page "Shop".';

/** Runs in the page. */
function sendAndApprove() {
  window.chat.state$.subscribe(({ approval }) => approval && window.chat.approve(approval.id));
  window.chat.send("Book for Ada");
}

/** Opens the chat on the page that the call led to, and returns what the model read there and how the reply ended. */
async function finish(page) {
  await page.waitForURL(/\/next/);
  await page.evaluate(() => window.openChat(["Booked."]));
  await page.waitForTimeout(200);
  await page.evaluate(() =>
    document.modelContext.registerTool({ name: "print", description: "Print.", execute: () => "" }),
  );
  await page.waitForFunction(() => !window.chat.state$.getValue().running);
  return page.evaluate(() => ({
    read: window.prompts[0]?.messages.at(-1).content,
    offered: window.prompts[0]?.tools.map(({ name }) => name),
    parts: window.chat.messages$
      .getValue()
      .flatMap(({ parts }) => parts.map((part) => part.state ?? part.text)),
  }));
}

const finished = (read) => ({ read, offered: ["print"], parts: ["Book for Ada", "done", "Booked."] });

describe.each([
  ["native", ["--enable-features=WebMCP"]],
  ["polyfilled", []],
])("a reply across pages, with %s WebMCP", (kind, args) => {
  let browser;

  beforeAll(async () => {
    browser = await launchChromium({ args });
  });

  afterAll(() => browser?.close());

  /** The next page is slow to come, so that a reply which did not wait for it would end on this one. */
  async function open() {
    const page = await site.open(browser);
    await page.route("**/next*", (route) => setTimeout(() => route.continue(), 400));
    await page.evaluate((line) => window.openChat([line, "Too early."]), call("book", { guest: "Ada" }));
    return page;
  }

  const addForm = (page, attributes) =>
    page.evaluate((attributes) => {
      document.body.innerHTML = `<form toolname="book" tooldescription="Book a table" action="/next" ${attributes}>
        <input name="guest" required><button>Book</button></form><a href="/next">Away</a>`;
    }, attributes);

  test.each([
    ["a result", "Table 4", "Table 4"],
    ["nothing", undefined, ARRIVED],
  ])("a tool navigates and returns %s", async (_, result, read) => {
    const page = await open();
    await page.evaluate((result) => {
      const execute = () => (location.assign("/next"), result);
      return document.modelContext.registerTool({ name: "book", description: "Book.", execute });
    }, result);
    await page.evaluate(sendAndApprove);
    expect(await finish(page)).toEqual(finished(read));
  });

  // The polyfill has no form tools.
  describe.runIf(kind === "native")("a form", () => {
    test("submits itself", async () => {
      const page = await open();
      await addForm(page, 'toolautosubmit method="post"');
      await page.evaluate(sendAndApprove);
      expect(await finish(page)).toEqual(finished(ARRIVED));
    });

    test.each([
      ["submits it", "button", finished(ARRIVED)],
      ["follows a link instead", "link", { parts: ["Book for Ada", "error"] }],
    ])("awaits the person, who %s", async (_, role, outcome) => {
      const page = await open();
      await addForm(page, "");
      await page.evaluate(sendAndApprove);
      await page.waitForFunction(
        () => window.chat.state$.getValue().awaitsSubmit && document.forms[0].guest.value,
      );
      await page.getByRole(role).click();
      expect(await finish(page)).toEqual(outcome);
    });
  });
});
