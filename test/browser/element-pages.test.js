import { afterAll, beforeAll, describe, expect, test } from "vitest";
import { launchChromium } from "../support/chromium.js";
import { ADD, FIND } from "../support/element-scenes.js";
import { call, controlsOf, serveElement, soon } from "../support/element-site.js";

const form = (
  attributes,
) => `<form action="/booked" toolname="book" tooldescription="Book a table." ${attributes}>
  <label>Your name <input name="guest" required></label>
  <label>Room <select name="room"><option value="">Choose<option value="r1">Garden<option value="r2">Cellar</select></label>
  <label><input type="checkbox" name="cake"> Cake</label>
  <fieldset><legend>Meal</legend>
    <label><input type="radio" name="meal" value="lunch" checked> Lunch</label>
    <label><input type="radio" name="meal" value="dinner"> Dinner</label>
  </fieldset>
  <button>Book</button></form>`;

const LINK = '<a href="/book" toolname="open_booking" tooldescription="Open the booking page.">Book</a>';
const BOOK = call("book", { guest: "Ada", room: "r2", cake: true, meal: "dinner" });
const BOOKED = "/booked?guest=Ada&room=r2&cake=on&meal=dinner";

let site;
beforeAll(async () => void (site = await serveElement()));
afterAll(() => site?.close());

const stored = (page) =>
  page.evaluate(() => JSON.stringify([{ ...sessionStorage }, { ...localStorage }, document.cookie]));

describe.each([
  ["Chromium's WebMCP", ["--enable-features=WebMCP"]],
  ["the polyfill", []],
])("on %s", (kind, args) => {
  let browser;
  beforeAll(async () => void (browser = await launchChromium({ program: "shell", args })));
  afterAll(() => browser?.close());

  async function visit(scene) {
    const visited = await site.visit(browser, scene);
    await visited.part("launcher").click();
    return visited;
  }

  test("a reply goes across three pages, through a form that submits itself, and runs each call once", async () => {
    const script = [call("open_booking"), BOOK, "Your table is booked."];
    const { page, part, button, send, texts, requests, prompts } = await visit({
      tools: [{ ...FIND, on: "/booked" }],
      pages: { "/": LINK, "/book": LINK + form("toolautosubmit"), "/booked": "Your reference is T-77." },
      script,
    });
    await send("Book dinner in the cellar for Ada, with cake");
    await page.waitForURL("**/book");
    expect(await part("approval").innerText()).toMatch(
      /Book a table[^]*Your name\s+Ada[^]*Room\s+Cellar[^]*Dinner/,
    );
    await button("Allow").click();
    await page.waitForURL("**/booked?*");
    await part("caption").waitFor();

    expect(await texts("assistant")).toEqual(["Your table is booked."]);
    expect(await part("done").locator("b").allInnerTexts()).toEqual([
      "Open the booking page",
      "Book a table",
    ]);
    expect(await part("panel").innerText()).not.toContain("The site went");
    expect(prompts[2].messages.at(-1).content).toContain("Your reference is T-77.");
    expect(requests.filter((url) => url.startsWith("/book"))).toEqual(["/book", BOOKED]);
    expect(prompts.flatMap(({ tools }) => tools.map(({ name }) => name))).toEqual([
      "open_booking",
      "book",
      "find_lamps",
    ]);
  });

  test("a form that awaits the person says so, and their own submit finishes the reply", async () => {
    const scene = {
      tools: [{ ...FIND, on: "/booked" }],
      pages: { "/": form("") },
      script: [BOOK, "Booked."],
    };
    const { page, part, button, send, texts, requests } = await visit(scene);
    await send("Book dinner in the cellar for Ada, with cake");
    await button("Allow").click();
    await button("Show the form").click();
    expect(await part("notice").innerText()).toBe("Waiting for you");
    await soon(() => page.evaluate(() => document.activeElement.value)).toBe("Ada");
    expect(requests).not.toContain(BOOKED);
    await page.getByRole("button", { name: "Book", exact: true }).click();
    await part("notice").getByText("New reply").waitFor();
    await part("launcher").click();
    expect(await texts("assistant")).toEqual(["Booked."]);
    expect(requests).toContain(BOOKED);
  });

  test("a form that the page answers itself gives its answer, and an invalid one is not submitted", async () => {
    const script = [call("book", { guest: "" }), "What name?", BOOK, "Booked."];
    const html = { attributes: 'auto-approve="book"' };
    const { page, ask, texts } = await visit({ pages: { "/": form("toolautosubmit") }, script, html });
    await page.evaluate(() => {
      window.submits = 0;
      document.forms[0].onsubmit = (event) => {
        window.submits++;
        event.preventDefault();
        if (event.agentInvoked) event.respondWith(Promise.resolve("Table 7."));
      };
    });
    await ask("Book a table");
    expect(await texts("done")).toEqual([]);
    await ask("Book a table for Ada: dinner in the cellar, with cake");
    expect(await texts("done")).toEqual([expect.stringContaining("Table 7.")]);
    expect(await page.evaluate(() => window.submits)).toBe(1);
  });

  test("a form whose script takes over the submit and gives no answer is not shown as done", async () => {
    const html = { attributes: 'auto-approve="book"' };
    const { page, part, ask } = await visit({
      pages: { "/": form("toolautosubmit") },
      script: [BOOK, "Booked."],
      html,
    });
    await page.evaluate(() => document.addEventListener("submit", (event) => event.preventDefault()));
    await ask("Book a table for Ada: dinner in the cellar, with cake");
    expect(await part("action").innerText()).toContain("Result unknown");
  });

  test("a function that returns its result and then leaves the page is not run again", async () => {
    const go = { ...FIND, on: "/", goTo: "/found" };
    const { page, part, send, texts, ran } = await visit({
      tools: [go, { ...ADD, on: "/found" }],
      script: [call("find_lamps"), "Two lamps."],
    });
    await send("What is there?");
    await page.waitForURL("**/found");
    await part("caption").waitFor();
    expect(await texts("assistant")).toEqual(["Two lamps."]);
    expect(ran).toEqual([["find_lamps", {}]]);
  });

  async function waitingForm() {
    const html = { attributes: 'auto-approve="book"' };
    const visited = await visit({ pages: { "/": form("") }, script: [BOOK, "Booked."], html });
    await visited.send("Book dinner in the cellar for Ada, with cake");
    await soon(() => visited.page.locator("[name=guest]").inputValue()).toBe("Ada");
    return visited;
  }

  test("a form that waits lapses when a single-page app goes to another view, and the draft stays", async () => {
    const { page, part, button, box } = await waitingForm();
    await box.fill("And a taxi");
    await page.evaluate(() => history.pushState(null, "", "/menu"));
    await button("Retry").waitFor();
    expect(await part("stop").count()).toBe(0);
    expect(await box.inputValue()).toBe("And a taxi");
  });

  if (kind !== "the polyfill") return;

  test("a form that waits is heard after it is mounted again, and its submit may change the view", async () => {
    const { page, texts } = await waitingForm();
    await page.evaluate(() => {
      document.forms[0].replaceWith(document.forms[0].cloneNode(true));
      document.forms[0].onsubmit = (event) => {
        event.preventDefault();
        event.respondWith?.("Table 7.");
        history.pushState(null, "", "/thanks");
      };
    });
    await page.getByRole("button", { name: "Book", exact: true }).click();
    await soon(() => texts("done")).toEqual([expect.stringContaining("Table 7.")]);
  });

  test("a form that is mounted again while its question waits is the one that is submitted", async () => {
    const scene = { pages: { "/": form("toolautosubmit") }, script: [BOOK, "Booked."] };
    const { page, button, send, requests } = await visit(scene);
    await send("Book dinner in the cellar for Ada, with cake");
    await button("Allow").waitFor();
    await page.evaluate(() => document.forms[0].replaceWith(document.forms[0].cloneNode(true)));
    await button("Allow").click();
    await soon(() => requests).toContain(BOOKED);
  });

  test("a chat is kept for this tab alone, and Clear removes it", async () => {
    const { page, part, button, ask, texts, origin } = await visit({ script: ["Hello."] });
    await ask("A secret");
    await page.goto(`${origin}/other`);
    await soon(() => texts("message")).toEqual(["A secret", "Hello."]);

    const tab = await page.context().newPage();
    await tab.goto(origin);
    await controlsOf(tab).part("launcher").click();
    await controlsOf(tab).part("welcome").waitFor();
    expect(await stored(tab)).not.toContain("secret");

    expect(await stored(page)).toContain("secret");
    await button("Clear chat").click();
    expect(await stored(page)).not.toContain("secret");
    await page.reload();
    await part("welcome").waitFor();
  });

  test.each(["none", " None "])(
    '`storage="%s"` stores nothing, and removes what was stored',
    async (none) => {
      const { page, ask, texts } = await visit({ script: ["Hello.", "Again."] });
      await ask("A secret");
      await page.evaluate((none) => window.agent.setAttribute("storage", none), none);
      await ask("Another");
      expect(await stored(page)).toBe('[{},{},""]');
      // A framework may move the element, which must lose nothing.
      await page.evaluate(() => document.querySelector("main").append(window.agent));
      await soon(() => texts("message")).toHaveLength(4);
    },
  );

  test("storage that is full leaves no older chat to be resumed", async () => {
    const { page, ask, texts } = await visit({ script: ["Hello.", "Again."] });
    await ask("First");
    await page.evaluate(() => {
      Storage.prototype.setItem = () => {
        throw new DOMException("Full", "QuotaExceededError");
      };
    });
    await ask("Second");
    expect(await texts("message")).toHaveLength(4);
    expect(await stored(page)).not.toContain("First");
  });

  test("a page that comes back from the back/forward cache shows what was said since", async () => {
    const { page, ask, texts } = await visit({ script: ["Hello."] });
    await ask("First");
    await page.evaluate(() => {
      sessionStorage.setItem(
        "local-agent:chat",
        sessionStorage.getItem("local-agent:chat").replace("Hello.", "Later."),
      );
      dispatchEvent(new PageTransitionEvent("pageshow", { persisted: true }));
    });
    await soon(() => texts("message")).toEqual(["First", "Later."]);
  });

  test("a question that was waiting is not carried to another page", async () => {
    const { page, part, button, send, requests } = await visit({
      pages: { "/": form("toolautosubmit") },
      script: [BOOK, BOOK],
    });
    await send("Book dinner in the cellar for Ada, with cake");
    await button("Allow").waitFor();
    await page.reload();
    await part("error").waitFor();
    expect(await button("Allow").count()).toBe(0);
    await button("Retry").click();
    await button("Allow").waitFor();
    expect(requests).not.toContain(BOOKED);
  });
});
