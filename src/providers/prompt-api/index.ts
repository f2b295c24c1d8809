import { word, WordedError } from "../../shared/wording";
import { needsDownload, unavailable } from "../../shared/availability";
import { codeNotLoaded } from "../../shared/errors";
import type { Generation, GenerateRequest, LocalProvider, ProviderAvailability } from "../../types/provider";
import { checkModel, startSession, type SessionOptions } from "./language-model";
import { createSessions } from "./sessions";
import { createVerdict, failedWith, NotAModelError } from "./broken-flag";

/** Shorter than the default step limit, so that a start that hangs leads to the next provider. */
const START_LIMIT_MS = 45_000;

/** A reply that outgrows the window fails, so a prompt may fill only this share of it. */
const PROMPT_SHARE = 0.8;

/** The share of the progress that the download takes. The browser then unpacks and loads, and reports nothing. */
const DOWNLOAD_SHARE = 0.9;

const AVAILABILITY = {
  available: { state: "available" },
  downloading: { state: "downloading" },
  downloadable: needsDownload({ code: "built-in.shared" }),
  unavailable: unavailable({ code: "built-in.missing" }),
} satisfies Record<string, ProviderAvailability>;

const importProtocol = () => import("./protocol").catch(codeNotLoaded);

/** The model that the browser itself provides, through the Prompt API. */
export function createPromptApiProvider(): LocalProvider {
  const verdict = createVerdict();
  let prepared = false;
  let sessions = createSessions(startInTime);

  async function startInTime(options: SessionOptions, signal?: AbortSignal) {
    // Starting a session would start the browser's download, or carry it on.
    if (!prepared && (await checkModel()).startsWith("download")) {
      throw new WordedError({ code: "model.not-stored" });
    }
    const deadline = AbortSignal.timeout(START_LIMIT_MS);
    return startSession(options, AbortSignal.any(signal ? [signal, deadline] : [deadline])).catch(
      (error: unknown) => {
        // The browser may only have been busy starting up, so this is not remembered.
        throw deadline.aborted ? new WordedError(verdict.giveUp({ code: "built-in.slow-start" })) : error;
      },
    );
  }

  /** The browser gives the same errors for a model that is missing and for one whose process has just restarted. */
  async function withSecondTry<T>(work: () => Promise<T>, mayRepeat = () => true): Promise<T> {
    try {
      return await work();
    } catch (error) {
      if (verdict.onFailure(error) && mayRepeat()) return withSecondTry(work, () => false);
      const isBrowsers =
        error instanceof NotAModelError || (error instanceof DOMException && error.name !== "AbortError");
      if (!isBrowsers) throw error;
      const { name, message } = error;
      throw Object.assign(new WordedError(failedWith(message || name), { cause: error }), { name });
    }
  }

  async function answer(request: GenerateRequest, onToken: (piece: string) => void): Promise<Generation> {
    const owner = sessions;
    const { readAnswer, toConstraint, toTurn, toTurns } = await importProtocol();
    const turns = toTurns(request);
    const { session, turns: held } = await owner.take(turns, request.signal);
    const overflow = new AbortController();
    session.addEventListener("contextoverflow", () => overflow.abort());
    try {
      const pieces = session.promptStreaming(turns.slice(held.length), {
        signal: request.signal,
        responseConstraint: toConstraint(request.tools),
        omitResponseConstraintInput: true,
      });
      const { text, complete } = await readAnswer(pieces, onToken);
      if (complete) verdict.onAnswer();
      // After an overflow the browser has dropped turns, and which ones it does not say.
      if (!complete || overflow.signal.aborted) session.destroy();
      else owner.keep({ session, turns: [...turns, toTurn({ role: "assistant", content: text })] });
      const rendered = request.trace && turns.map(({ role, content }) => `${role}: ${content}`).join("\n\n");
      return { text, ...(!complete && { truncated: true }), ...(rendered && { rendered }) };
    } catch (error) {
      session.destroy();
      throw error;
    }
  }

  function idle() {
    sessions.close();
    sessions = createSessions(startInTime);
  }

  return {
    id: "prompt-api",
    label: "Chrome's built-in model",
    onDevice: true,

    get brokenSentence() {
      return verdict.broken();
    },
    get broken() {
      const sentence = verdict.broken();
      return sentence && word(sentence);
    },

    async availability() {
      const sentence = verdict.broken();
      if (sentence) return unavailable(sentence);
      const state = await checkModel();
      // Fetched while there is a network. If that fails, the first message tries again and reports it.
      if (state !== "unavailable") importProtocol().catch(() => undefined);
      return AVAILABILITY[state];
    },

    async prepare(onProgress, signal) {
      function report(event: Event) {
        const { loaded } = event as ProgressEvent;
        onProgress(DOWNLOAD_SHARE * loaded, loaded < 1 ? "fetching" : "starting");
      }
      const monitor = (target: EventTarget) => target.addEventListener("downloadprogress", report);
      (await withSecondTry(() => startSession({ monitor }, signal))).destroy();
      prepared = true;
      onProgress(1);
    },

    async fits(prompt) {
      const owner = sessions;
      const { toTurns } = await importProtocol();
      return (await withSecondTry(() => owner.measure(toTurns(prompt)))) <= PROMPT_SHARE;
    },

    async generate(request) {
      let shown = false;
      function onToken(piece: string) {
        shown = true;
        request.onToken?.(piece);
      }
      const ask = () =>
        withSecondTry(
          () => answer(request, onToken),
          () => !shown,
        );
      const first = await ask();
      // Nothing of a call that was cut short has been shown, so it can be asked for once more.
      const generation = first.text ? first : await ask();
      if (!generation.text) throw new WordedError({ code: "built-in.unfinished" });
      return generation;
    },

    idle,
    dispose: idle,
  };
}
