import type { AgentMessage, ToolPart } from "@webmcp-agents/local-agent";
import { pairwise, startWith } from "rxjs";
import { byId, h, watch } from "../dom";
import type { Assistant } from "./assistant";
import { NO_CONVERSATION } from "./conversation";

const CALL_STATES = {
  running: "Running",
  "awaiting-confirmation": "Needs your OK",
  done: "Done",
  error: "Failed",
  cancelled: "Cancelled",
};

export function mountLog({ chat$, decide, retry }: Assistant): void {
  const log = byId("log", HTMLElement);
  byId("retry-run", HTMLButtonElement).onclick = retry;

  watch(chat$.pipe(startWith(NO_CONVERSATION), pairwise()), ([before, { messages, running, error }]) => {
    // Only changed messages are drawn again, so that a screen reader does not repeat the others.
    const changed = before.messages.findIndex((message, at) => message !== messages[at]);
    const kept = changed < 0 ? before.messages.length : changed;
    for (const stale of [...log.children].slice(kept)) stale.remove();
    log.append(...messages.slice(kept).map((message) => renderMessage(message, decide)));

    const question = log.querySelector<HTMLElement>(".confirm");
    const working = running && !question;
    log.ariaBusy = String(working);
    byId("working", HTMLElement).hidden = !working;
    byId("run-error", HTMLElement).hidden = !error;
    byId("run-error-text", HTMLElement).textContent = error ?? "";
    question?.focus();
  });
}

function renderMessage({ role, parts }: AgentMessage, decide: Assistant["decide"]) {
  // Before what the visitor typed there may be a note about the page, meant for the model.
  const shown = role === "user" ? parts.slice(-1) : parts;
  return h(
    "article",
    { className: role, ariaLabel: role === "user" ? "You" : "Assistant" },
    ...shown.map((part) => (part.type === "tool" ? renderCall(part, decide) : h("p", {}, part.text.trim()))),
  );
}

function renderCall({ id, name, input, state, output, error }: ToolPart, decide: Assistant["decide"]) {
  const values = Object.entries(input as object).map(([key, value]) => `${key}: ${JSON.stringify(value)}`);
  const result = error ?? output?.content[0]?.text;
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
        h("small", {}, "This can't be undone."),
        h("button", { className: "quiet", onclick: () => decide(id, false) }, "Decline"),
        h("button", { className: "primary", onclick: () => decide(id, true) }, "Allow"),
      ),
  );
}
