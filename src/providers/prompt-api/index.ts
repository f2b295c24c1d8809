import { word } from "../../shared/wording";
import { needsDownload, unavailable } from "../../shared/availability";
import { codeNotLoaded } from "../../shared/errors";
import type { LocalProvider, ProviderAvailability } from "../../types/provider";
import { checkModel, startSession } from "./language-model";
import type { Client } from "./client";
import { createBrokenFlag, withSecondTry } from "./broken-flag";

/** The share of the progress that the download takes. The browser then unpacks and loads, and reports nothing. */
const DOWNLOAD_SHARE = 0.9;

const AVAILABILITY = {
  available: { state: "available" },
  downloading: { state: "downloading" },
  downloadable: needsDownload({ code: "built-in.shared" }),
  unavailable: unavailable({ code: "built-in.missing" }),
} satisfies Record<string, ProviderAvailability>;

/** Imported late, since most browsers have no model to use it on. */
const importClient = () => import("./client").catch(codeNotLoaded);

/** The model that the browser itself provides, through the Prompt API. */
export function createPromptApiProvider(): LocalProvider {
  const flag = createBrokenFlag();
  let prepared = false;
  /** One client serves all runs until the provider goes idle. */
  let active: { readonly idle: AbortController; client?: Client } | undefined;

  async function client(): Promise<Client> {
    const current = (active ??= { idle: new AbortController() });
    const { createClient } = await importClient();
    return (current.client ??= createClient(flag, () => prepared, current.idle.signal));
  }

  function idle() {
    active?.idle.abort();
    active = undefined;
  }

  return {
    id: "prompt-api",
    label: "Chrome's built-in model",
    onDevice: true,

    get brokenSentence() {
      return flag.reason();
    },
    get broken() {
      const sentence = flag.reason();
      return sentence && word(sentence);
    },

    async availability() {
      const sentence = flag.reason();
      if (sentence) return unavailable(sentence);
      const state = await checkModel();
      // The client is fetched while there is a network. If that fails, the first message tries again and reports it.
      if (state !== "unavailable") importClient().catch(() => undefined);
      return AVAILABILITY[state];
    },

    async prepare(onProgress, signal) {
      function report(event: Event) {
        const { loaded } = event as ProgressEvent;
        onProgress(DOWNLOAD_SHARE * loaded, loaded < 1 ? "fetching" : "starting");
      }
      const monitor = (target: EventTarget) => target.addEventListener("downloadprogress", report);
      (await withSecondTry(flag, () => startSession({ monitor }, signal))).destroy();
      prepared = true;
      onProgress(1);
    },

    fits: async (prompt) => (await client()).fits(prompt),
    generate: async (request) => (await client()).generate(request),
    idle,
    dispose: idle,
  };
}
