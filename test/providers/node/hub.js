import { onTestFinished, vi } from "vitest";
import { startModelServer } from "../../support/model-server";

const { fetch } = globalThis;

/** Sends requests for the hub to a model server on loopback. */
export async function serveHub(files) {
  const host = await startModelServer(files);
  const redirected = vi.fn(async (url, init) => {
    const target = new URL(String(url).replace("https://huggingface.co", host.hub));
    if (target.hostname !== "127.0.0.1") throw new TypeError(`${url} is not on loopback`);
    return fetch(target, init);
  });
  vi.stubGlobal("fetch", redirected);
  onTestFinished(() => {
    vi.unstubAllGlobals();
    host.close();
  });
  return Object.assign(host, { requests: redirected.mock.calls });
}
