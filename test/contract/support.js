import { expect } from "vitest";
import { writeCall } from "../../src/shared/call-syntax";
import { createLocalAdapter } from "../../src/index";

export const call = (name, values = {}) => writeCall({ name, arguments: values });
export const ok = (text) => ({ content: [{ type: "text", text }] });
export const failed = (text) => ({ ...ok(text), isError: true });
export const never = () => new Promise(() => {});
export const settle = () => new Promise((resolve) => setImmediate(resolve));

export function deferred() {
  const parts = {};
  parts.promise = new Promise((resolve, reject) => Object.assign(parts, { resolve, reject }));
  return parts;
}

export const tool = (name, more) => ({ name, description: "", inputSchema: { type: "object" }, ...more });
export const reader = (name, more) => tool(name, { annotations: { readOnlyHint: true }, ...more });

const textParts = (texts) => texts.map((text) => (typeof text === "string" ? { type: "text", text } : text));
export const user = (...texts) => ({ id: "user", role: "user", parts: textParts(texts) });
export const assistant = (...parts) => ({ id: "assistant", role: "assistant", parts: textParts(parts) });
export const used = (name, input, more) => ({ type: "tool", id: name, name, input, state: "done", ...more });

/** A provider with only the required members. It plays `script`, and repeats its last line. */
export function scripted(script = ["Hello."], more = {}) {
  const provider = {
    id: "scripted",
    label: "Scripted",
    now: { state: "available" },
    checks: 0,
    prompts: [],
    async availability() {
      provider.checks++;
      return provider.now;
    },
    async prepare() {
      provider.now = { state: "available" };
    },
    async generate(request) {
      const line = script[Math.min(provider.prompts.push(request), script.length) - 1];
      return { text: typeof line === "function" ? await line(request) : line };
    },
    ...more,
  };
  return provider;
}

/** A provider whose downloads the test steers, through `transfers`. */
export function downloadable(now = { state: "needs-download", bytes: 500 }, script = undefined, more = {}) {
  const provider = scripted(script, {
    now,
    transfers: [],
    async prepare(report, signal) {
      const transfer = { ...deferred(), report, signal };
      provider.transfers.push(transfer);
      signal.addEventListener("abort", () => transfer.reject(signal.reason));
      await transfer.promise;
      provider.now = { state: "available" };
    },
    ...more,
  });
  return provider;
}

export const CACHED = { state: "needs-download", cached: true };

/** A request that records its calls in `ran`. `more` may hold getters. */
export function ask(text = "Hi", more = {}) {
  const request = {
    messages: [user(text)],
    tools: [],
    signal: new AbortController().signal,
    ran: [],
    respond: () => ok("fine"),
    async callTool(made) {
      request.ran.push(made);
      return request.respond(made);
    },
  };
  return Object.defineProperties(request, Object.getOwnPropertyDescriptors(more));
}

export const adapterOn = (provider, options) =>
  createLocalAdapter({ providers: [provider].flat(), ...options });

/** Waits for detection, and records every status from now on. */
export async function watch(adapter) {
  const seen = [];
  adapter.subscribe(() => seen.push(adapter.status()));
  adapter.status();
  await settle();
  return seen;
}

const ORDER =
  /^(step-start message-start (text-delta |tool-call )+step-finish (tool-result |tool-error )*)*(step-start message-start (text-delta )+|message-start text-delta )?(finish|error) $/;

/** Reads a run to its end, and checks the order that every run must keep. */
export async function collect(run, onPart) {
  const parts = [];
  for await (const part of run) {
    parts.push(part);
    await onPart?.(part);
  }
  expect(parts.map(({ type }) => `${type} `).join("")).toMatch(ORDER);
  return parts;
}

export const typesOf = (parts) => parts.map(({ type }) => type);
export const only = (parts, wanted) => parts.filter(({ type }) => type === wanted);
export const textOf = (parts) => parts.map(({ delta = "" }) => delta).join("");
export const namesOf = (list) => list.map(({ name }) => name);

/** Plays `script` against `request` on a fresh adapter. */
export async function play(script, request = ask(), options = undefined) {
  const provider = scripted(script);
  const parts = await collect(adapterOn(provider, options).run(request));
  return { parts, text: textOf(parts), prompts: provider.prompts, ran: request.ran };
}
