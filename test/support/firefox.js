import { spawn } from "node:child_process";
import { EventEmitter, once } from "node:events";
import { mkdtemp, rm, writeFile } from "node:fs/promises";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { json } from "node:stream/consumers";
import { findProgram } from "./chromium.js";

/** Runs in the page: posts how each order ended, and is answered with the next. */
async function takeOrders() {
  for (let report = {}; ;) {
    const order = await (
      await fetch(`/orders${location.search}`, { method: "POST", body: JSON.stringify(report) })
    ).json();
    try {
      report = { value: await (0, eval)(order.code)(...order.args) };
    } catch (error) {
      report = { error: String(error) };
    }
  }
}

/** Firefox's own traffic goes to the test's server as its proxy, which refuses it. Loopback takes no proxy. */
const preferences = ({ hostname, port }) => ({
  "network.proxy.type": 1,
  "network.proxy.http": hostname,
  "network.proxy.http_port": Number(port),
  "network.proxy.ssl": hostname,
  "network.proxy.ssl_port": Number(port),
  "network.proxy.allow_bypass": false,
  "network.proxy.failover_direct": false,
  "network.captive-portal-service.enabled": false,
  "network.connectivity-service.enabled": false,
  "network.trr.mode": 5,
});

/** Playwright drives only its own patched Firefox, so the system's takes its orders from the site's server. */
export function createFirefox() {
  const reports = new EventEmitter();
  let waiting, profile, browser;
  let visits = 0;

  async function nextReport() {
    const [{ value, error }] = await once(reports, "report");
    if (error) throw new Error(error);
    return value;
  }

  async function quit() {
    if (browser?.exitCode !== null || browser.signalCode) return;
    browser.kill();
    await once(browser, "exit");
  }

  return {
    /** Wraps a site's handler. The page must load /orders.js. */
    serving: (serve) => async (request, response) => {
      if (request.url === "/orders.js") {
        return response.writeHead(200, { "Content-Type": "text/javascript" }).end(`(${takeOrders})();`);
      }
      if (!request.url.startsWith("/orders?")) return serve(request, response);
      // Firefox may restore an earlier visit's tab.
      if (request.url !== `/orders?${visits}`) return response.writeHead(410).end();
      waiting = response;
      reports.emit("report", await json(request));
    },

    /** Starts the browser afresh on the same profile, as on another day, and waits for the page. */
    async visit(origin) {
      await quit();
      profile ??= await mkdtemp(join(tmpdir(), "local-agent-firefox-"));
      const lines = Object.entries(preferences(new URL(origin))).map(
        (entry) => `user_pref(${JSON.stringify(entry).slice(1, -1)});`,
      );
      await writeFile(join(profile, "user.js"), lines.join("\n"));
      const program = findProgram({ setting: "FIREFOX", names: ["firefox-esr", "firefox"] });
      browser = spawn(
        program,
        ["--headless", "--no-remote", "--profile", profile, `${origin}/?${++visits}`],
        {
          stdio: "ignore",
        },
      );
      await nextReport();
    },

    evaluate(code, ...args) {
      waiting.end(JSON.stringify({ code: String(code), args }));
      return nextReport();
    },

    async close() {
      await quit();
      if (profile) await rm(profile, { recursive: true, force: true, maxRetries: 5 });
    },
  };
}
