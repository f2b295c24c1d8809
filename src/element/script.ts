import { define } from "./define";
import { LocalAgentElement } from "./element";

const WORKER = new URL("./worker.js", import.meta.url);

/** A worker's own script must be of the page's origin, but it may import one from anywhere. */
function foreignWorker(): Worker {
  const script = new Blob([`import ${JSON.stringify(WORKER.href)};`], { type: "text/javascript" });
  return new Worker(URL.createObjectURL(script), { type: "module" });
}

/** The entry of dist/local-agent.js, which may be loaded from a CDN. */
define(class extends LocalAgentElement {
  constructor() {
    super();
    if (WORKER.origin !== location.origin) this.worker = foreignWorker;
  }
});
