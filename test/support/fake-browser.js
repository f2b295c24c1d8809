import "fake-indexeddb/auto";
import { IDBFactory } from "fake-indexeddb";
import { onTestFinished, vi } from "vitest";
import { startModelServer } from "./model-server.js";

const { fetch, setTimeout } = globalThis;

function createLocks() {
  const tails = new Map();
  return {
    request(name, _, work) {
      const turn = (tails.get(name) ?? Promise.resolve()).then(work);
      tails.set(
        name,
        turn.catch(() => undefined),
      );
      return turn;
    },
  };
}

/** A model server, and under Node what the store needs of a browser. Requests for the hub go to that server. */
export async function visit(files, other) {
  const host = await startModelServer(files, other);
  const storage = { estimate: async () => ({ quota: 2 ** 40, usage: 0 }), persist: vi.fn(async () => true) };
  vi.stubGlobal("indexedDB", new IDBFactory());
  vi.stubGlobal("navigator", { locks: createLocks(), storage });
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
