import type { GenerateRequest, LocalProvider, ProviderAvailability } from "../../types/provider";
import { NotAModelError, readAnswer } from "./answer";
import { toConstraint } from "./constraint";
import { checkModel, startSession, type SessionOptions } from "./language-model";
import { createSessions } from "./sessions";
import { toTurn, toTurns } from "./transcript";
import { recallBroken, rememberBroken } from "./verdict";

const LABEL = "Chrome's built-in model";

/** Shorter than the default step limit, so that a start that hangs leads to the next provider. */
const START_LIMIT_MS = 45_000;

/** A reply that outgrows the window fails, so a prompt may fill only this share of it. */
const PROMPT_SHARE = 0.8;

/** Failures to start that say nothing about the device: a cancel, no click yet, the network, a long prompt. */
const PASSING = ["AbortError", "NotAllowedError", "NetworkError", "QuotaExceededError"];

const AVAILABILITY = {
  available: { state: "available" },
  downloading: { state: "downloading" },
  downloadable: { state: "needs-download", note: "The browser downloads its model once, for all sites." },
  unavailable: { state: "unavailable", reason: `${LABEL} isn't available in this browser.` },
} satisfies Record<string, ProviderAvailability>;

/** The model that the browser itself provides, through the Prompt API. */
export function createPromptApiProvider(): LocalProvider {
  let broken: string | undefined;
  let hasAnswered = false;
  let prepared = false;
  let sessions = createSessions(startInTime);

  function condemn({ message, name }: Error) {
    broken = `${LABEL} can't run here. ${message || name}`;
    rememberBroken(broken);
  }

  const start: typeof startSession = (options, signal) =>
    startSession(options, signal).catch((error: unknown) => {
      if (error instanceof DOMException && !PASSING.includes(error.name)) condemn(error);
      throw error;
    });

  async function startInTime(options: SessionOptions, signal?: AbortSignal) {
    // Starting a session would start the browser's download, or carry it on.
    if (!prepared && (await checkModel()).startsWith("download")) {
      throw new Error(`${LABEL} is not on this device: download it first.`);
    }
    const deadline = AbortSignal.timeout(START_LIMIT_MS);
    return start(options, AbortSignal.any(signal ? [signal, deadline] : [deadline])).catch(
      (error: unknown) => {
        // Not remembered: the browser may only have been busy starting up.
        if (deadline.aborted) throw new Error((broken = `${LABEL} did not start in time.`));
        throw error;
      },
    );
  }

  async function answer(request: GenerateRequest): Promise<string> {
    const owner = sessions;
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
      const { text, complete } = await readAnswer(pieces, request.onToken);
      hasAnswered ||= complete;
      // After an overflow the browser has dropped turns, and which ones it does not say.
      if (!complete || overflow.signal.aborted) session.destroy();
      else owner.keep({ session, turns: [...turns, toTurn({ role: "assistant", content: text })] });
      return text;
    } catch (error) {
      session.destroy();
      if (!hasAnswered && showsNoModel(error)) condemn(error);
      throw error;
    }
  }

  function idle() {
    sessions.close();
    sessions = createSessions(startInTime);
  }

  return {
    id: "prompt-api",
    label: LABEL,

    get broken() {
      return broken ?? recallBroken();
    },

    async availability() {
      const reason = broken ?? recallBroken();
      if (reason) return { state: "unavailable", reason };
      return AVAILABILITY[await checkModel()];
    },

    async prepare(onProgress, signal) {
      const report = (event: Event) => onProgress((event as ProgressEvent).loaded);
      const session = await start({ monitor: (m) => m.addEventListener("downloadprogress", report) }, signal);
      session.destroy();
      prepared = true;
    },

    async fits(prompt) {
      const gauge = await sessions.gauge();
      return (await gauge.measureContextUsage(toTurns(prompt))) <= gauge.contextWindow * PROMPT_SHARE;
    },

    async generate(request) {
      // Nothing of a call that was cut short has been shown, so it can be asked for once more.
      const text = (await answer(request)) || (await answer(request));
      if (!text) throw new Error(`${LABEL} did not finish its answer.`);
      return { text };
    },

    idle,
    dispose: idle,
  };
}

/** An echo, or the failure that browsers give when a session opens with no working model behind it. */
const showsNoModel = (error: unknown): error is Error =>
  error instanceof NotAModelError || (error instanceof DOMException && error.name === "UnknownError");
