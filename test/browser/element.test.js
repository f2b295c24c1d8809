import { afterAll, beforeAll, describe, expect, test } from "vitest";
import french from "../../src/element/languages/fr";
import { launchChromium } from "../support/chromium.js";
import { ADD, FIND, PHONE } from "../support/element-scenes.js";
import { call, serveElement, soon } from "../support/element-site.js";

let site, browser;
beforeAll(
  async () =>
    void ([site, browser] = await Promise.all([serveElement(), launchChromium({ program: "shell" })])),
);
afterAll(() => (site?.close(), browser?.close()));

const visit = (scene) => site.visit(browser, scene);
const opened = ({ attributes = "", ...scene } = {}) =>
  visit({ ...scene, html: { attributes: `open ${attributes}`, ...scene.html } });

describe("the launcher", () => {
  test("loads the panel only when it is opened, and the keyboard goes in and comes back", async () => {
    const { page, part, box, requests, focused } = await visit();
    await part("launcher").focus();
    const before = requests.length;
    expect(await part("panel").count()).toBe(0);
    await page.keyboard.press("Enter");
    await box.waitFor();
    expect(requests.length).toBeGreaterThan(before);
    expect(await focused()).toBe("Message");
    expect(await page.getAttribute("local-agent", "open")).toBe("");
    await page.keyboard.press("Escape");
    await part("panel").waitFor({ state: "hidden" });
    expect(await focused()).toBe("launcher");
  });

  test("says so when the panel cannot be fetched, and tries again at the next press", async () => {
    const { page, part, box, errors } = await visit();
    await page.route("**/agent/*", (route) => route.abort());
    await part("launcher").click();
    expect(await part("notice").innerText()).toBe("The assistant couldn't load. Please try again.");
    expect(errors.splice(0)).toEqual([expect.stringContaining("Failed to fetch")]);
    await page.unrouteAll();
    await part("launcher").click();
    await box.waitFor();
  });

  test("shows that a question waits, and then that a reply has come", async () => {
    const { page, part, button, send } = await opened({
      tools: [ADD],
      script: [call("add_to_cart"), "Added."],
    });
    await send("Add one");
    await button("Allow").waitFor();
    await button("Close the assistant").click();
    expect(await part("notice").innerText()).toBe("Needs your OK");
    await part("launcher").click();
    await button("Allow").evaluate((allow) => (allow.click(), (window.agent.open = false)));
    await soon(() => part("notice").allInnerTexts()).toEqual(["New reply"]);
    await part("launcher").click();
    await page.keyboard.press("Escape");
    expect(await part("notice").count()).toBe(0);
  });

  test("the `open` attribute takes no focus from the page", async () => {
    const { box, focused } = await opened();
    await box.waitFor();
    expect(await focused()).toBeNull();
  });
});

describe("a conversation", () => {
  test("streams, stops, retries and clears", async () => {
    const { part, button, send, texts, focused } = await opened({ script: ["Let me see…", "Six lamps."] });
    await send("How many?");
    await soon(() => texts("message")).toEqual(["How many?", "Let me see…"]);
    await button("Stop").click();
    await button("Retry").click();
    await soon(() => texts("message")).toEqual(["How many?", "Six lamps."]);
    await button("Clear chat").click();
    await part("welcome").waitFor();
    expect(await texts("message")).toEqual([]);
    expect(await focused()).toBe("Message");
  });

  test("Enter sends, but not with Shift, and not to confirm a composition", async () => {
    const { box, texts, prompts } = await opened({
      script: ["Yes."],
      attributes: 'instructions="We sell lamps."',
    });
    await box.fill("a");
    await box.press("Shift+Enter");
    await box.dispatchEvent("keydown", { key: "Enter", isComposing: true });
    await box.press("b");
    await box.press("Enter");
    await soon(() => texts("message")).toEqual(["a\nb", "Yes."]);
    expect(await box.inputValue()).toBe("");
    expect(prompts[0].system).toContain("We sell lamps.");
  });

  test("suggests the page's harmless tools, until the site gives its own suggestions", async () => {
    const pay = { name: "pay", description: "Pay.", annotations: { consequentialHint: true } };
    const { page, button, texts } = await opened({ tools: [ADD, FIND, pay], script: ["Which one?"] });
    await soon(() => texts("suggestion")).toEqual(["Add to cart", "Search the lamps"]);
    await page.evaluate(() => window.agent.setAttribute("suggestions", "Red, or green? | Help"));
    await button("Red, or green?").click();
    await soon(() => texts("message")).toEqual(["Red, or green?", "Which one?"]);
  });

  test("the card names the tool, its arguments and the record behind an id, and only Allow runs it", async () => {
    const adding = call("add_to_cart", { product_id: "p-2041", quantity: 2 });
    const script = [call("find_lamps"), adding, "Left out.", adding, "Added."];
    const inside = '<b slot="approval-add_to_cart">Free returns</b>';
    const { page, part, button, send, ran, texts, focused } = await opened({
      tools: [ADD, FIND],
      script,
      html: { inside },
    });
    await send("Add 2 globe lamps");
    const card = await part("approval").innerText();
    expect(card).toMatch(/Add to cart[^]*Lamp\s+Globe lamp[^]*How many\s+2/);
    expect(card).not.toMatch(/add_to_cart|product_id/);
    expect(await page.getByText("Free returns").isVisible()).toBe(true);
    expect(await focused()).toBe("approval");
    await button("Decline").click();
    await part("caption").waitFor();
    expect(ran).toEqual([["find_lamps", {}]]);

    await send("Yes, add 2 to the cart");
    await button("Allow").click();
    await soon(() => texts("caption")).toEqual(["Only looked things up · On this device", "On this device"]);
    expect(ran.at(-1)).toEqual(["add_to_cart", { product_id: "p-2041", quantity: 2 }]);
    const outcomes = await part("action").locator(".outcome").allInnerTexts();
    expect(outcomes).toEqual(["Done", "Declined", "Done"]);
  });

  test("a claim with no call behind it is marked, and a server is named", async () => {
    const providers = [{ label: "Acme Cloud", onDevice: false }];
    const { part, ask, texts } = await opened({ providers, tools: [ADD], script: ["It is in your cart."] });
    await ask("Add one");
    expect(await texts("caption")).toEqual(["No action taken · Answered by Acme Cloud"]);
    expect(await part("panel").innerText()).not.toContain("this device");
  });

  test("`auto-approve` lets through only the tools that it names, and a failure shows the page's words", async () => {
    const soldOut = { ...ADD, result: { error: "Sold out." } };
    const add = { name: "add", description: "Add a note." };
    const script = [call("add_to_cart"), "No luck.", call("add")];
    const { part, ask, send, ran } = await opened({
      tools: [soldOut, add],
      script,
      attributes: 'auto-approve="add_to_cart"',
    });
    await ask("One, please");
    expect(await part("failed").innerText()).toMatch(/Failed\s+Sold out\./);
    await send("Add a note");
    await part("approval").waitFor();
    expect(ran).toHaveLength(1);
  });

  test("a call that a check refused shows neither a tool's name nor the validator's words", async () => {
    const script = [call("add_to_cart", { quantity: "many" }), call("no_such_tool"), "How many?"];
    const { part, ask } = await opened({ tools: [ADD], script });
    await ask("Some lamps");
    expect(await part("panel").innerText()).not.toMatch(/_|Error|integer|Failed/);
  });

  test("markup from the person, a tool and the model stays text", async () => {
    const markup = '<img src="/leak"> [x](/leak)';
    const tool = { ...FIND, title: markup, result: markup };
    const { page, ask, texts, requests } = await opened({
      tools: [tool],
      script: [call("find_lamps"), markup],
    });
    await ask(markup);
    expect(await texts("message")).toEqual([markup, markup]);
    expect((await texts("action"))[0]).toContain(markup);
    expect(await page.locator("img, a").count()).toBe(0);
    expect(requests).not.toContain("/leak");
  });

  test("the `tools` property takes the place of the page's, and can be set in mid-chat", async () => {
    const { page, ask, prompts, texts } = await opened({ tools: [FIND], script: ["One.", "Two."] });
    await ask("First");
    await page.evaluate(() => (window.agent.tools = [{ name: "own", description: "Own.", execute() {} }]));
    await ask("Second");
    expect(prompts.map(({ tools }) => tools.map(({ name }) => name))).toEqual([["find_lamps"], ["own"]]);
    expect(await texts("message")).toHaveLength(4);
  });
});

describe("a double click never undoes itself", () => {
  test("on the launcher, Send, Allow and Download", async () => {
    const providers = [{ availability: { state: "needs-download" } }];
    const script = [call("add_to_cart") + call("note"), "Thinking…"];
    const tools = [ADD, { name: "note", description: "Add a note." }];
    const { page, part, button, box, ran } = await visit({ providers, tools, script });
    await part("launcher").dblclick({ delay: 60 });
    await button("Download").dblclick({ delay: 60 });
    expect(await page.evaluate(() => window.download.signal.aborted)).toBe(false);
    await page.evaluate(() => window.download.finish());
    await box.fill("Add one, and a note");
    await button("Send").dblclick({ delay: 60 });
    await button("Allow").dblclick({ delay: 200 });
    await part("approval").getByText("Add a note").waitFor();
    expect(ran).toEqual([["add_to_cart", {}]]);
  });

  test("nor does a double tap, or a held key", async () => {
    const { page, part, button, box } = await visit({ device: PHONE, script: ["Thinking…"] });
    await part("launcher").focus();
    for (let presses = 0; presses < 4; presses++) await page.keyboard.down("Enter");
    await page.keyboard.up("Enter");
    await box.fill("Hello");
    const { x, y } = await button("Send").boundingBox();
    // As Safari reports them: two clicks that each count as the first.
    await part("composer").evaluate(
      async (form, [x, y]) => {
        for (let taps = 0; taps < 2; taps++) {
          const target = form.getRootNode().elementFromPoint(x + 18, y + 18);
          target.dispatchEvent(new PointerEvent("pointerdown", { pointerType: "touch", bubbles: true }));
          target.dispatchEvent(new MouseEvent("click", { detail: 1, bubbles: true, cancelable: true }));
          await window.agent.updateComplete;
        }
      },
      [x, y],
    );
    await part("assistant").waitFor();
    expect(await button("Stop").isVisible()).toBe(true);
  });
});

describe("language", () => {
  test("follows the page's `lang` as it changes, and loads only what it needs", async () => {
    const { page, part, box, requests } = await opened({ html: { root: 'lang="es-MX"' } });
    await soon(() => part("send").getAttribute("aria-label")).toBe("Enviar");
    await box.fill("borrador");
    await part("launcher").hover();
    const before = new Set(requests).size;
    await page.evaluate(() => (document.documentElement.lang = "de"));
    await soon(() => part("send").getAttribute("aria-label")).toBe("Senden");
    expect(new Set(requests).size).toBe(before + 1);
    expect(await box.inputValue()).toBe("borrador");
    await page.evaluate(() => (document.documentElement.lang = "ar"));
    await soon(() => part("send").evaluate((send) => [send.ariaLabel, send.closest("[lang]").lang])).toEqual([
      "Send",
      "en",
    ]);
  });

  test("the library's own sentences follow it too, on the site's adapter", async () => {
    const { ask, texts } = await opened({ html: { root: 'lang="fr"' }, script: ["", ""] });
    await ask("Bonjour");
    expect((await texts("assistant")).at(-1)).toBe(french["run.no-answer"]);
  });

  test("`wording` replaces the element's text and the library's alike", async () => {
    const wording = { "ui.greeting": "Hej!", "run.no-answer": "Vet ej." };
    const { part, ask, texts } = await opened({ properties: { wording }, script: ["", ""] });
    expect(await part("welcome").innerText()).toContain("Hej!");
    await ask("Hej");
    expect(await texts("assistant")).toEqual(["Vet ej."]);
  });
});

test("`debug` shows each step, and saves the chat for eval and for tuning", async () => {
  const script = [call("find_lamps", { limit: "few" }), call("find_lamps"), "Two lamps."];
  const { page, part, button, ask } = await opened({
    tools: [ADD, FIND],
    script,
    attributes: 'debug instructions="Lamps."',
  });
  await ask("What is there?");
  await button("Trace").click();
  const entries = part("panel").locator(".entry");
  expect((await entries.locator("b").allInnerTexts()).filter((title) => title.includes(":"))).toEqual([
    "Step 1: model",
    "find_lamps: refused",
    "Step 2: model",
    "find_lamps: done",
    "Step 3: model",
  ]);
  expect(await entries.filter({ hasText: "Step 1" }).textContent()).toMatch(
    /\d m?s[^]*"few"[^]*What is there\?/,
  );

  async function saved(label) {
    const [download] = await Promise.all([page.waitForEvent("download"), button(label).click()]);
    return (await (await download.createReadStream()).toArray()).join("");
  }
  expect(JSON.parse(await saved("Save as eval case"))).toMatchObject({
    instructions: "Lamps.",
    expect: [{ name: "find_lamps" }],
  });
  expect(await saved("Save for tuning")).toMatch(/What is there\?[^]*find_lamps[^]*Two lamps\./);
});
