import { afterAll, beforeAll, describe, expect, test } from "vitest";
import { launchChromium } from "../support/chromium.js";
import { ADD, FIND } from "../support/element-scenes.js";
import { call, serveElement, soon } from "../support/element-site.js";

let site, browser;
beforeAll(
  async () =>
    void ([site, browser] = await Promise.all([serveElement(), launchChromium({ program: "shell" })])),
);
afterAll(() => (site?.close(), browser?.close()));

const opened = (scene, where = browser) => site.visit(where, { html: { attributes: "open" }, ...scene });
const stored = (page) => page.evaluate(() => JSON.stringify({ ...sessionStorage }));

describe("a named link", () => {
  const link = (name, attributes) =>
    `<a toolname="${name}" tooldescription="Open it." ${attributes}>Link</a>`;

  test("is a tool only if it leads to another page of the site, and the site vouches for it", async () => {
    const links = [
      link("own", 'href="/other"'),
      link("foreign", 'href="https://elsewhere.invalid/"'),
      link("script", 'href="javascript:void 0"'),
      link("mail", 'href="mailto:ada@elsewhere.invalid"'),
      link("button", 'href="#"'),
      link("file", 'href="/file" download'),
      link("comment", 'href="/other" rel="noopener UGC"'),
      link("unvouched", 'href="/other" rel="nofollow"'),
      `<div contenteditable>${link("draft", 'href="/other"')}</div>`,
    ];
    const { ask, prompts } = await opened({ pages: { "/": links.join("") }, script: ["Hello."] });
    await ask("Hello");
    expect(prompts[0].tools.map(({ name }) => name)).toEqual(["own"]);
  });

  test("is loaded in this tab, and its handlers do not run", async () => {
    const { page, send, ran } = await opened({
      pages: { "/": link("open_other", 'href="/other" target="_blank"') },
      script: [call("open_other"), "Here."],
    });
    await page.evaluate(() => (document.links[0].onclick = () => void window.ran("handler")));
    await send("Open it");
    await page.waitForURL("**/other");
    expect(ran).toEqual([]);
  });
});

describe("a form's values", () => {
  /** Has the model fill in `fields`. `sent` is what the form then submitted, if anything. */
  async function filled(fields, input, prepare = () => {}) {
    const { page, ask, prompts, texts } = await opened({
      pages: { "/": `<form toolname="book" tooldescription="Book." toolautosubmit>${fields}</form>` },
      html: { attributes: 'open auto-approve="book"' },
      script: [call("book", input), "That is all."],
    });
    await page.evaluate(() => {
      document.forms[0].onsubmit = (event) => {
        event.preventDefault();
        window.sent = [...new FormData(event.target).values()];
        event.respondWith("Booked.");
      };
    });
    await page.evaluate(prepare);
    await ask(`Book ${Object.values(input).join(" ")}`);
    return { prompts, failed: await texts("failed"), sent: await page.evaluate(() => window.sent) };
  }

  test("inputs that share a name take a list, an item each", async () => {
    const fields = '<input name="guest[]" value="Old">'.repeat(3);
    const { prompts, sent } = await filled(fields, { "guest[]": ["Ada", "Bo"] });
    expect(JSON.stringify(prompts[0].tools)).toContain('"type":"array"');
    expect(sent).toEqual(["Ada", "Bo", ""]);
  });

  test.each([
    ['type="range" step="10"', 37],
    ['type="week"', "next week"],
    ['type="text"', "Flat 1\n2 High Street"],
  ])("nothing is submitted if an input of %s alters its value", async (attributes, value) => {
    const { failed, sent } = await filled(`<label>Extra <input name="x" ${attributes}></label>`, {
      x: value,
    });
    expect(sent).toBeUndefined();
    expect(failed).toEqual([expect.stringContaining("“Extra” did not accept")]);
  });

  test.each([
    ["12.50", "1250", undefined],
    ["-5", "5", undefined],
    ["120", "12", undefined],
    ["120", "120.00", ["120.00"]],
    ["5551234", "555-1234", ["555-1234"]],
  ])("%s, which the page turns into %s, is submitted as %j", async (x, shown, expected) => {
    const { sent } = await filled(
      `<input name="x" data-shown="${shown}">`,
      { x },
      () => void (document.forms[0].x.onchange = ({ target }) => (target.value = target.dataset.shown)),
    );
    expect(sent).toEqual(expected);
  });

  test("nothing is submitted if a later field undoes a choice", async () => {
    const { failed, sent } = await filled(
      '<select name="room"><option>Garden<option>Cellar</select><input name="guest">',
      { room: "Cellar", guest: "Ada" },
      () => void (document.forms[0].guest.onchange = () => (document.forms[0].room.value = "Garden")),
    );
    expect(sent).toBeUndefined();
    expect(failed).toEqual([expect.stringContaining("“Room” did not accept")]);
  });

  test("a value that is only written another way is submitted", async () => {
    const { sent } = await filled(
      `<input name="size" type="number" step="any"><input name="shade" type="color">
      <input name="to" type="email"><textarea name="note"></textarea>`,
      { size: 5, shade: "#AABBCC", to: "ada@example.com", note: "One\r\nTwo" },
      () => void (document.forms[0].size.onchange = ({ target }) => (target.value = "5.0")),
    );
    expect(sent).toEqual(["5.0", "#aabbcc", "ada@example.com", "One\nTwo"]);
  });
});

describe("a form's secrets", () => {
  const form = `<form toolname="pay" tooldescription="Pay." toolautosubmit>
    <label>Password <input name="word" type="password" minlength="20" required></label>
    <input name="shown" autocomplete="current-password"><input name="code" autocomplete="one-time-code">
    <input name="card" autocomplete="billing cc-number"><input name="token" type="hidden" value="t">
    <input name="elements" required><button>Pay</button></form>`;

  test.each([
    ["the polyfill", []],
    ["the browser's WebMCP", ["--enable-features=WebMCP"]],
  ])("are not offered to the model, with %s", async (_, args) => {
    const own = await launchChromium({ program: "shell", args });
    try {
      const { ask, prompts } = await opened({ pages: { "/": form }, script: ["Hello."] }, own);
      await ask("Hello");
      const offered = JSON.stringify(prompts[0].tools);
      expect(offered).toContain('"elements"');
      expect(offered).not.toMatch(/"(word|shown|code|card|token)"/);
    } finally {
      await own.close();
    }
  });

  test("are not described in a complaint", async () => {
    const { page, ask, prompts } = await opened({
      pages: { "/": form },
      html: { attributes: 'open auto-approve="pay"' },
      script: [call("pay", { elements: "lamps" }), "No luck."],
    });
    await page.getByLabel("Password").pressSequentially("short");
    await ask("Pay for lamps");
    expect(prompts[1].messages.at(-1).content).toContain("Password");
    expect(prompts[1].messages.at(-1).content).not.toMatch(/\d/);
  });
});

test.each([
  ["goes to another view", () => history.pushState(null, "", "/third")],
  ["goes back", () => history.back()],
])("a question lapses when a single-page app %s, and Retry asks it again", async (_, move) => {
  const script = [call("add_to_cart"), call("add_to_cart")];
  const { page, part, button, send, ran } = await opened({ tools: [ADD], script });
  await page.evaluate(() => history.pushState(null, "", "/second"));
  await send("Add this to the cart");
  await button("Allow").waitFor();
  await page.evaluate(() => history.replaceState(null, "", "?scrolled"));
  expect(await part("approval").count()).toBe(1);
  await page.evaluate(move);
  await part("error").waitFor();
  expect(await part("approval").count()).toBe(0);
  await button("Retry").click();
  await button("Allow").waitFor();
  expect(ran).toEqual([]);
});

describe("two elements", () => {
  const addSecond = (page) =>
    page.evaluate(() => {
      const { adapter } = window.agent;
      window.second = Object.assign(document.createElement("local-agent"), { adapter, inline: true });
      document.body.append(window.second);
    });

  test("the second neither takes up the first one's chat nor removes it", async () => {
    const { page, part, ask, texts } = await opened({ script: ["Hello."] });
    await ask("First");
    await addSecond(page);
    await part("welcome").waitFor();
    expect(await texts("message")).toEqual(["First", "Hello."]);
    expect(await stored(page)).toContain("First");
  });

  test("one that is put back does not bring back a chat that the other cleared", async () => {
    const { page, part, button, ask } = await opened({ script: ["Hello."] });
    await ask("A secret");
    await page.evaluate(() => window.agent.remove());
    await addSecond(page);
    await button("Clear chat").click();
    await page.evaluate(() => window.second.replaceWith(window.agent));
    await part("welcome").waitFor();
    expect(await stored(page)).not.toContain("secret");
  });
});

test("a double click opens a call's details, and does not reach the page behind Close", async () => {
  const { page, part, button, ask } = await opened({
    tools: [FIND],
    script: [call("find_lamps", { limit: 2 }), "Two."],
  });
  await ask("Show 2 lamps");
  await part("action").locator("summary").dblclick({ delay: 60 });
  expect(await part("action").locator("details").getAttribute("open")).toBe("");

  await page.evaluate(() => {
    window.clicks = 0;
    document.onclick = ({ target }) => void (window.clicks += Number(target !== window.agent));
  });
  await button("Close the assistant").dblclick({ delay: 60 });
  expect(await page.evaluate(() => window.clicks)).toBe(0);
  await page.locator("h1").dblclick();
  expect(await page.evaluate(() => window.clicks)).toBe(2);
});

test("a tool that a result names is shown by its title", async () => {
  const tools = [{ ...FIND, result: "One is left. Use add_to_cart." }, ADD];
  const { ask, texts } = await opened({ tools, script: [call("find_lamps"), "One."] });
  await ask("What is there?");
  expect((await texts("action"))[0]).toContain("Use “Add to cart”.");
});

test("a long result is shown only in part", async () => {
  const tools = [{ ...FIND, result: "A lamp. ".repeat(10_000) }];
  const { ask, texts } = await opened({ tools, script: [call("find_lamps"), "Many."] });
  await ask("What is there?");
  const [shown] = await texts("action");
  expect(shown).toContain("A lamp. …");
  expect(shown.length).toBeLessThan(2200);
});

test("a list may be set as text on its property, as React and Vue do", async () => {
  const { texts } = await opened({ properties: { suggestions: "Red | Green", models: "a b" } });
  await soon(() => texts("suggestion")).toEqual(["Red", "Green"]);
});

test("a reply is finished on a page whose script sets `adapter` late", async () => {
  const { page, part, send, texts, ran } = await opened({
    tools: [
      { ...FIND, on: "/", goTo: "/found" },
      { ...ADD, on: "/found" },
    ],
    script: [call("find_lamps"), "Two lamps."],
  });
  const held = new Promise((hold) => page.route("**/page.js", hold));
  await send("What is there?");
  const script = await held;
  await part("done").waitFor();
  await script.continue();
  await soon(() => texts("assistant")).toEqual(["Two lamps."]);
  expect(ran).toHaveLength(1);
});
