import type { AgentMessage, ToolPart } from "@webmcp-agents/local-agent";
import { resultText, type Chat } from "@webmcp-agents/local-agent/chat";
import { pairwise, startWith } from "rxjs";
import { byId, h, watch } from "../dom";
import type { Shop } from "../shop";
import { describeLines, totalOf } from "../shop/cart";
import { price } from "../shop/catalogue";
import type { ShopState } from "../shop/state";

const CALL_STATES = {
  running: "Running",
  "awaiting-confirmation": "Needs your OK",
  done: "Done",
  error: "Failed",
  cancelled: "Cancelled",
};

export function mountLog(chat: Chat, shop: Shop): void {
  const log = byId("log", HTMLElement);
  byId("retry-run", HTMLButtonElement).onclick = chat.retry;
  // The cart can still be changed by hand while a question waits, and the question must not go stale.
  const stakes = h("small");
  watch(shop.state$, (state) => (stakes.textContent = describeStakes(state)));

  watch(
    chat.state$.pipe(startWith(chat.state$.getValue()), pairwise()),
    ([before, { messages, running, error }]) => {
      // Only changed messages are drawn again, so that a screen reader does not repeat the others.
      const changed = before.messages.findIndex((message, at) => message !== messages[at]);
      const kept = changed < 0 ? before.messages.length : changed;
      for (const stale of [...log.children].slice(kept)) stale.remove();
      log.append(...messages.slice(kept).map((message) => renderMessage(message, chat, stakes)));

      const question = log.querySelector<HTMLElement>(".confirm");
      const working = running && !question;
      log.ariaBusy = String(working);
      byId("working", HTMLElement).hidden = !working;
      byId("run-error", HTMLElement).hidden = !error;
      byId("run-error-text", HTMLElement).textContent = error ?? "";
      question?.focus();
    },
  );
}

const describeStakes = ({ cart, currency }: ShopState) =>
  `In the cart: ${describeLines(cart) || "nothing"} (${price(totalOf(cart), currency)}). This can't be undone.`;

function renderMessage({ role, parts }: AgentMessage, chat: Chat, stakes: Node) {
  return h(
    "article",
    { className: role, ariaLabel: role === "user" ? "You" : "Assistant" },
    ...parts.map((part) =>
      part.type === "tool" ? renderCall(part, chat, stakes) : h("p", {}, part.text.trim()),
    ),
  );
}

function renderCall({ id, name, input, state, output, error }: ToolPart, chat: Chat, stakes: Node) {
  const values = Object.entries(input as object).map(([key, value]) => `${key}: ${JSON.stringify(value)}`);
  const result = error ?? (output && resultText(output));
  return h(
    "div",
    { className: `call ${state}` },
    h("code", {}, h("b", {}, name), `(${values.join(", ")})`),
    h("span", { className: "state" }, CALL_STATES[state]),
    result !== undefined && h("small", {}, result),
    state === "awaiting-confirmation" &&
      h(
        "div",
        { className: "confirm", role: "group", ariaLabel: `Allow ${name}?`, tabIndex: -1 },
        stakes,
        h("button", { className: "quiet", onclick: () => chat.decline(id) }, "Decline"),
        h("button", { className: "primary", onclick: () => chat.approve(id) }, "Allow"),
      ),
  );
}
