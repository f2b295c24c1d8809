import { writeCall } from "../../agent/markup";
import type { Generation, Opening, Prompt } from "../../types/provider";
import type { Format } from "./formats/format";
import { CutShort, Reply, type Decoder } from "./reply";
import type { StoredOpening } from "./stored-opening";
import { commonPrefix } from "./token-log";

/** A loaded model. It has one cache, so `warm` and `generate` must not overlap. */
export interface Engine {
  fits(prompt: Prompt): boolean;
  warm(opening: Opening, signal: AbortSignal): Promise<void>;
  generate(prompt: Prompt, signal: AbortSignal, onToken: (piece: string) => void): Promise<Generation>;
  dispose(): Promise<void>;
}

export interface EngineParts {
  readonly decoder: Decoder;
  readonly format: Format;
  readonly maxInputTokens: number;
  readonly stored?: StoredOpening;
  readonly release: () => Promise<unknown>;
}

class PromptTooLongError extends Error {
  override name = "PromptTooLongError";

  constructor(limit: number) {
    super(`The conversation is too long for this model, which reads ${limit} tokens at most.`);
  }
}

/** No real text averages this many characters a token, so a prompt past it is refused without being tokenised. */
const MOST_CHARACTERS_A_TOKEN = 16;

export function createEngine({ decoder, format, maxInputTokens, stored, release }: EngineParts): Engine {
  const { log, vocabulary, grammars } = decoder;
  let openingKept = false;

  function tokensOf(prompt: Prompt): number[] | undefined {
    const pieces = format.render(prompt);
    if (pieces.join("").length > maxInputTokens * MOST_CHARACTERS_A_TOKEN) return undefined;
    const tokens = vocabulary.encode(pieces);
    return tokens.length > maxInputTokens ? undefined : tokens;
  }

  /** What every prompt with this opening starts with: the part that two different first messages share. */
  function openingTokens({ system, tools }: Opening): number[] {
    const [a = [], b = []] = ["a", "b"].map((content) =>
      tokensOf({ system, tools, lastingTools: tools.length, messages: [{ role: "user", content }] }),
    );
    return a.slice(0, commonPrefix(a, b));
  }

  /** Only a visit's first conversation is looked at, or a nested run would keep overwriting the record. */
  function keepOpeningOnce({ system, tools, lastingTools = 0 }: Prompt, tokens: number[]) {
    if (openingKept || !stored) return;
    openingKept = true;
    const opening = openingTokens({ system, tools: tools.slice(0, lastingTools) });
    void stored.keep(opening.slice(0, commonPrefix(opening, tokens)), log);
  }

  return {
    fits: (prompt) => tokensOf(prompt) !== undefined,

    async warm(opening, signal) {
      const tokens = openingTokens(opening);
      if (log.turnTo(tokens) < tokens.length) await log.logitsAfter(tokens, signal);
      openingKept = true;
      await stored?.keep(tokens, log);
    },

    async generate(prompt, signal, onToken) {
      const tokens = tokensOf(prompt);
      if (!tokens) throw new PromptTooLongError(maxInputTokens);
      const cachedInputTokens = log.turnTo(tokens);
      const reply = new Reply(decoder, tokens, signal);
      let text = "";
      const write = (piece: string) => {
        text += piece;
        onToken(piece);
      };
      try {
        await format.answer(reply, prompt, { text: write, call: (call) => write(writeCall(call)) });
      } catch (error) {
        if (!(error instanceof CutShort)) throw error;
      }
      keepOpeningOnce(prompt, tokens);
      const [inputTokens, outputTokens] = [tokens.length, reply.length];
      return {
        text,
        usage: { inputTokens, cachedInputTokens, outputTokens, totalTokens: inputTokens + outputTokens },
      };
    },

    async dispose() {
      log.dispose();
      grammars.dispose();
      await release();
    },
  };
}
