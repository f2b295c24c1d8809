import { json } from "node:stream/consumers";
import { onTestFinished, vi } from "vitest";
import { listen, startModelServer } from "../support/model-server";

const { fetch } = globalThis;

/** Sends requests for the hub to a model server on loopback, adding the one route that only the hub's client asks for. */
export async function serveHub(files) {
  const host = await startModelServer(files);
  const info = await listen(async (request, response) => {
    const { paths } = await json(request);
    const describe = (path) => ({
      type: "file",
      path,
      size: files[path].length,
      oid: path.replace("/", "-"),
    });
    response.end(JSON.stringify(paths.map(describe)));
  });
  const redirected = vi.fn(async (url, init) => {
    const origin = String(url).includes("/paths-info/") ? info.origin : host.hub;
    const target = new URL(String(url).replace("https://huggingface.co", origin));
    if (target.hostname !== "127.0.0.1") throw new TypeError(`${url} is not on loopback`);
    return fetch(target, init);
  });
  vi.stubGlobal("fetch", redirected);
  onTestFinished(() => {
    vi.unstubAllGlobals();
    host.close();
    info.close();
  });
  return Object.assign(host, { requests: redirected.mock.calls });
}
