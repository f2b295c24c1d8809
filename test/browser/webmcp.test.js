import { afterAll, beforeAll, describe, expect, test } from "vitest";
import { call } from "../contract/support";
import { serveChatPage } from "../support/chat-site";
import { launchChromium } from "../support/chromium";

let site;

beforeAll(async () => {
  site = await serveChatPage();
});

afterAll(() => site?.close());

/** Runs in the page. Sends a message, approves whatever is asked, and resolves to what happened. */
const converse = () =>
  new Promise((resolve) => {
    const asked = [];
    window.chat.send("Go");
    window.chat.state$.subscribe(({ running, approval, messages, error }) => {
      if (approval) {
        asked.push(approval.name);
        window.chat.approve(approval.id);
      }
      if (running) return;
      const results = messages
        .flatMap(({ parts }) => parts.filter(({ type }) => type === "tool"))
        .map(({ output, error }) => (error ? { error } : output.content.map(({ text }) => text).join()));
      const offered = window.prompts.map(({ tools }) => tools.map(({ name }) => name));
      resolve({ asked, results, offered, error });
    });
  });

describe.each([
  ["native", ["--enable-features=WebMCP"]],
  ["polyfilled", []],
])("%s WebMCP", (kind, args) => {
  let browser;

  beforeAll(async () => {
    browser = await launchChromium({ args });
  });

  afterAll(() => browser?.close());

  async function open(...script) {
    const page = await site.open(browser);
    expect(await page.evaluate(() => "modelContext" in document)).toBe(kind === "native");
    await page.evaluate((script) => {
      window.openChat(script);
      window.offer = (name, execute, annotations, signal) =>
        document.modelContext.registerTool({ name, description: name, execute, annotations }, { signal });
    }, script);
    return page;
  }

  test("results of every kind read the same, and only read-only tools run unasked", async () => {
    const page = await open(
      ["text", "data", "blocks", "refuse", "fail"].map((name) => call(name)).join(""),
      "",
    );
    await page.evaluate(async () => {
      await window.offer("text", () => 'Say "hi"', { readOnlyHint: true });
      await window.offer("data", () => ({ n: 1 }));
      await window.offer("blocks", () => ({ content: [{ type: "text", text: "A block" }] }));
      await window.offer("refuse", () => ({ isError: true, content: [{ type: "text", text: "No" }] }));
      await window.offer("fail", () => Promise.reject(new Error("Broke")));
      await window.offer("inspect", () => "", { debugging: true });
    });
    const { asked, results, offered } = await page.evaluate(converse);
    expect(asked).toEqual(["data", "blocks", "refuse", "fail"]);
    const unknown = { error: expect.stringMatching(/^Error \[unknown\]/) };
    expect(results).toEqual(['Say "hi"', '{"n":1}', "A block", { error: "No" }, unknown]);
    expect(offered[0]).not.toContain("inspect");
  });

  test("B7: a tool that appears just after a call is offered in the next step", async () => {
    const page = await open(call("open"), call("pay", { sum: 3 }), "Paid.");
    await page.evaluate(() => {
      const leaving = new AbortController();
      function open() {
        setTimeout(() => {
          leaving.abort();
          window.offer("pay", ({ sum }) => `Paid ${sum}`);
        }, 10);
        return "Opened";
      }
      return window.offer("open", open, undefined, leaving.signal);
    });
    expect(await page.evaluate(converse)).toMatchObject({
      offered: [["open"], ["pay"], ["pay"]],
      results: ["Opened", "Paid 3"],
    });
  });

  test("B7: so is a tool of a view that a router takes a while to load", async () => {
    const page = await open(call("open"), "Opened.");
    await page.evaluate(() =>
      window.offer("open", () => {
        history.pushState(null, "", "/checkout");
        setTimeout(() => window.offer("pay", () => "Paid"), 250);
        return "Opened";
      }),
    );
    expect((await page.evaluate(converse)).offered).toEqual([["open"], ["open", "pay"]]);
  });

  test("a tool that is registered anew while the person thinks still runs", async () => {
    const page = await open(call("save"), "Saved.");
    await page.evaluate(() => {
      const first = new AbortController();
      window.chat.state$.subscribe(({ approval }) => {
        if (!approval || first.signal.aborted) return;
        first.abort();
        window.offer("save", () => "second");
      });
      return window.offer("save", () => "first", undefined, first.signal);
    });
    expect((await page.evaluate(converse)).results).toEqual(["second"]);
  });

  test("a page whose tools never rest is still answered, by its own tool before a frame's", async () => {
    const page = await open(call("save"), "Saved.");
    await page.evaluate(async () => {
      const frame = Object.assign(document.createElement("iframe"), { src: "/frame" });
      await new Promise((onload) => document.body.append(Object.assign(frame, { onload })));
      frame.contentWindow.openChat([]);
      const tool = { name: "save", description: "save", execute: () => "frame" };
      await frame.contentDocument.modelContext.registerTool(tool);
      await window.offer("save", () => "page");
      setInterval(() => document.modelContext.dispatchEvent(new Event("toolchange")), 10);
    });
    expect((await page.evaluate(converse)).results).toEqual(["page"]);
  });

  // The polyfill has no form tools.
  test.runIf(kind === "native")("a form is filled in, and waits for the person to submit it", async () => {
    const page = await open(call("book", { guest: "Ada" }), "Booked.");
    await page.evaluate(() => {
      document.body.innerHTML = `<form toolname="book" tooldescription="Book a table">
        <label>Your name: <input name="guest" required></label><label>Day <input name="d" type="date"></label>
        <button>Book</button></form>`;
      document.forms[0].onsubmit = (event) => {
        event.preventDefault();
        event.respondWith(Promise.resolve(`A table for ${event.target.guest.value}`));
      };
    });
    const outcome = page.evaluate(converse);
    await page.waitForFunction(() => document.forms[0].guest.value === "Ada");
    const { properties } = await page.evaluate(
      () => window.chat.messages$.getValue()[1].tools[0].inputSchema,
    );
    expect([properties.guest.title, properties.d.title]).toEqual(["Your name", "Day"]);
    await page.getByRole("button").click();
    expect(await outcome).toMatchObject({ asked: ["book"], results: ["A table for Ada"] });
  });
});
