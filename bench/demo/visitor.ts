import type { Page } from "playwright-core";
import type { Task } from "../../demo/requests/tasks";
import type { Shop } from "../../demo/shop";

const PATIENCE_MS = 600_000;

/** Calls a method of the page's own shop. Importing the page's script again gives the module that is running. */
const onShop = <Name extends "reset" | "call" | "state">(
  page: Page,
  name: Name,
  ...args: Parameters<Shop[Name]>
): Promise<ReturnType<Shop[Name]>> =>
  page.evaluate(`import("/main.ts").then(({ shop }) => shop.${name}(...${JSON.stringify(args)}))`);

/** Consents to the download, and waits for the model. */
export async function loadModel(page: Page): Promise<void> {
  const reach = (state: string) =>
    page
      .locator(`#chat:is([data-state=${state}], [data-state=error], [data-state=unavailable])`)
      .getAttribute("data-state", { timeout: PATIENCE_MS });
  if ((await reach("needs-download")) === "needs-download") await page.locator("#download").click();
  if ((await reach("ready")) !== "ready") throw new Error(await page.locator("#model-card").innerText());
}

/** Sends a message, allows whatever asks for approval, and gives the final reply. */
async function ask(page: Page, text: string): Promise<string> {
  const allow = page.getByRole("button", { name: "Allow", exact: true });
  const send = page.locator("#send:visible");
  await page.locator("#draft").fill(text);
  await send.click();
  for (;;) {
    const next = await allow.or(send).textContent({ timeout: PATIENCE_MS });
    if (next !== "Allow") break;
    await allow.click();
  }
  // Each step is a message of its own.
  return (await page.locator("#log > :last-child.assistant > p:last-child").allTextContents()).join("");
}

/** Plays a task from a fresh shop and chat, with the model still loaded. A run that ends in an error fails. */
export async function play(page: Page, task: Task) {
  await page.locator("#clear").click();
  await onShop(page, "reset");
  for (const call of task.given) await onShop(page, "call", call);

  const replies: string[] = [];
  const errors: string[] = [];
  const start = performance.now();
  for (const text of task.say) {
    replies.push(await ask(page, text));
    const error = await page.locator("#run-error-text").textContent();
    if (error) errors.push(error);
  }
  const ms = performance.now() - start;

  const state = await onShop(page, "state");
  const calls = await page.locator("#log .call").allInnerTexts();
  return { passed: errors.length === 0 && task.passed({ state, replies }), ms, calls, replies, errors };
}
