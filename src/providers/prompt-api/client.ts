import { WordedError } from "../../shared/wording";
import type { GenerateRequest, Generation, Prompt } from "../../types/provider";
import { withSecondTry, type BrokenFlag } from "./broken-flag";
import { toConstraint } from "./constraint";
import { checkModel, startSession, type SessionOptions } from "./language-model";
import { readResponse } from "./read-response";
import { createSessions } from "./sessions";
import { toSessionMessage, toTranscript } from "./transcript";

/** Shorter than the default step limit, so that a start that hangs leads to the next provider. */
const START_LIMIT_MS = 45_000;

/** A reply that outgrows the context window fails, so a prompt may fill only this share of it. */
const PROMPT_SHARE = 0.8;

export type Client = ReturnType<typeof createClient>;

/** Measures prompts and generates on the browser's model. Its sessions are destroyed when `idle` aborts. */
export function createClient(flag: BrokenFlag, wasPrepared: () => boolean, idle: AbortSignal) {
  const sessions = createSessions(startInTime, idle);

  async function startInTime(options: SessionOptions, signal: AbortSignal) {
    // Starting a session would start or resume the browser's download, which needs consent.
    if (!wasPrepared() && (await checkModel()).startsWith("download")) {
      throw new WordedError({ code: "model.not-stored" });
    }
    const deadline = AbortSignal.timeout(START_LIMIT_MS);
    return startSession(options, AbortSignal.any([signal, deadline])).catch((error: unknown) => {
      // The browser may only have been busy starting up, so the next visit tries again.
      throw deadline.aborted ? new WordedError(flag.setForThisVisit({ code: "built-in.slow-start" })) : error;
    });
  }

  async function generateOnce(
    request: GenerateRequest,
    onToken: (piece: string) => void,
  ): Promise<Generation> {
    const transcript = toTranscript(request);
    const { session, messages: known } = await sessions.take(transcript, request.signal);
    const overflow = new AbortController();
    session.addEventListener("contextoverflow", () => overflow.abort());
    try {
      const pieces = session.promptStreaming(transcript.slice(known.length), {
        signal: request.signal,
        responseConstraint: toConstraint(request.tools),
        omitResponseConstraintInput: true,
      });
      const { text, complete } = await readResponse(pieces, onToken);
      if (complete) flag.onAnswer();
      // After an overflow the browser has dropped messages, and it does not say which.
      if (!complete || overflow.signal.aborted) session.destroy();
      else
        sessions.keep({
          session,
          messages: [...transcript, toSessionMessage({ role: "assistant", content: text })],
        });
      const rendered =
        request.trace && transcript.map(({ role, content }) => `${role}: ${content}`).join("\n\n");
      return { text, ...(!complete && { truncated: true }), ...(rendered && { rendered }) };
    } catch (error) {
      session.destroy();
      throw error;
    }
  }

  async function generate(request: GenerateRequest): Promise<Generation> {
    let shown = false;
    function onToken(piece: string) {
      shown = true;
      request.onToken?.(piece);
    }
    const attempt = () =>
      withSecondTry(
        flag,
        () => generateOnce(request, onToken),
        () => !shown,
      );
    const first = await attempt();
    // Nothing of a call that was cut short has been shown, so it can be generated once more.
    const generation = first.text ? first : await attempt();
    if (!generation.text) throw new WordedError({ code: "built-in.unfinished" });
    return generation;
  }

  const fits = async (prompt: Prompt) =>
    (await withSecondTry(flag, () => sessions.measure(toTranscript(prompt)))) <= PROMPT_SHARE;

  return { fits, generate };
}
