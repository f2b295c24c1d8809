import "fake-indexeddb/auto";
import { IDBFactory } from "fake-indexeddb";
import { onTestFinished, vi } from "vitest";
import { startModelServer } from "./model-server.js";

const { fetch, setTimeout } = globalThis;

function createLocks() {
  const tails = new Map();
  const held = new Set();
  async function hold(lock, work) {
    held.add(lock);
    return Promise.resolve(work()).finally(() => held.delete(lock));
  }
  return {
    query: async () => ({ held: [...held] }),
    request(name, { mode }, work) {
      if (mode === "shared") return hold({ name }, work);
      const turn = (tails.get(name) ?? Promise.resolve()).then(() => hold({ name }, work));
      tails.set(
        name,
        turn.catch(() => undefined),
      );
      return turn;
    },
  };
}

export function createLocalStorage() {
  const stored = new Map();
  return {
    stored,
    getItem: (key) => stored.get(key) ?? null,
    setItem: (key, value) => stored.set(key, value),
    removeItem: (key) => stored.delete(key),
  };
}

/** A model server, and under Node what the store needs of a browser. Requests for the hub go to that server. */
export async function visit(files, other) {
  const host = await startModelServer(files, other);
  const storage = { estimate: async () => ({ quota: 2 ** 40, usage: 0 }), persist: vi.fn(async () => true) };
  vi.stubGlobal("indexedDB", new IDBFactory());
  vi.stubGlobal("navigator", { locks: createLocks(), storage });
  vi.stubGlobal("localStorage", createLocalStorage());
  vi.stubGlobal("location", new URL(host.origin));
  vi.stubGlobal("document", { baseURI: `${host.origin}/shop/` });
  vi.stubGlobal("isSecureContext", true);
  vi.stubGlobal("reportError", console.error);
  vi.stubGlobal(
    "fetch",
    vi.fn(async (url, init) => {
      const target = new URL(url.replace("https://huggingface.co", host.hub));
      if (target.hostname !== "127.0.0.1") throw new TypeError(`${url} is not on loopback`);
      return fetch(target, init);
    }),
  );
  onTestFinished(() => {
    host.close();
    vi.restoreAllMocks();
    vi.unstubAllGlobals();
  });
  return host;
}

/** Shortens every wait of half a second or more. rxjs keeps time with setInterval. */
export function hurry(factor) {
  const { setInterval } = globalThis;
  const shorter = (ms) => (ms >= 500 ? ms / factor : ms);
  vi.stubGlobal("setTimeout", (work, ms, ...rest) => setTimeout(work, shorter(ms), ...rest));
  vi.stubGlobal("setInterval", (work, ms, ...rest) => setInterval(work, shorter(ms), ...rest));
}
