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

const part = (page: Page, name: string) => page.locator(`local-agent [part~=${name}]`);

/** Consents to the download, and waits for the model. */
export async function loadModel(page: Page): Promise<void> {
  const reach = (state: string) =>
    page
      .locator(`[data-state=${state}], [data-state=error], [data-state=unavailable]`)
      .getAttribute("data-state", { timeout: PATIENCE_MS });
  if ((await reach("needs-download")) === "needs-download")
    await page.getByRole("button", { name: /^Download/ }).click();
  if ((await reach("ready")) !== "ready") throw new Error(await part(page, "setup").innerText());
}

/** Sends a message, allows whatever asks for approval, and gives the final reply. */
async function ask(page: Page, text: string): Promise<string> {
  const allow = page.getByRole("button", { name: "Allow", exact: true });
  const send = part(page, "send");
  await part(page, "composer").getByRole("textbox").fill(text);
  await send.click();
  for (;;) {
    await allow.or(send).waitFor({ timeout: PATIENCE_MS });
    if (await send.isVisible()) break;
    await allow.click();
  }
  // Text that a call follows was only said on the way.
  const last = ".exchange:last-child .said:not(:has(~ .said, ~ [part~=action])) [part~=assistant]";
  return (await page.locator(last).allTextContents()).join("");
}

/** Plays a task from a fresh shop and chat, with the model still loaded. A run that ends in an error fails. */
export async function play(page: Page, task: Task) {
  const clear = page.getByRole("button", { name: "Clear chat" });
  if (await clear.isVisible()) await clear.click();
  await onShop(page, "reset");
  for (const call of task.given) await onShop(page, "call", call);

  const replies: string[] = [];
  const errors: string[] = [];
  const start = performance.now();
  for (const text of task.say) {
    replies.push(await ask(page, text));
    errors.push(...(await part(page, "error").getByRole("alert").allTextContents()));
  }
  const ms = performance.now() - start;

  const state = await onShop(page, "state");
  const calls = await part(page, "action").allInnerTexts();
  return { passed: errors.length === 0 && task.passed({ state, replies }), ms, calls, replies, errors };
}
