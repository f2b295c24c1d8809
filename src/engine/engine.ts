import { CALL_OPEN, writeCall } from "../shared/call-syntax";
import { WordedError } from "../shared/wording";
import type { Generation, Opening, Prompt } from "../types/provider";
import type { Format } from "./formats/format";
import { CutShort, Decoder, type DecoderParts } from "./decoder";
import type { SavedPrefixes } from "./saved-prefix";
import { commonPrefix } from "./prefix-cache";
import type { Piece } from "./vocabulary";

/** A loaded model. It has one prefix cache, so `warm` and `generate` must not overlap. */
export interface Engine {
  fits(prompt: Prompt): boolean;
  /** `onRead` is called after each pass that reads a part of the prompt. */
  warm(prefix: Opening, signal: AbortSignal, onRead?: () => void): Promise<void>;
  generate(
    prompt: Prompt,
    signal: AbortSignal,
    onToken: (piece: string) => void,
    onRead?: () => void,
  ): Promise<Generation>;
  dispose(): Promise<void>;
}

export interface EngineParts {
  readonly decoding: DecoderParts;
  readonly format: Format;
  readonly maxInputTokens: number;
  readonly savedPrefixes?: SavedPrefixes;
  readonly release: () => Promise<unknown>;
}

class PromptTooLongError extends WordedError {
  override name = "PromptTooLongError";
}

/** No real text averages this many characters a token, so a prompt past it is refused without being tokenised. */
const MOST_CHARACTERS_A_TOKEN = 16;

/** With no lasting tools, a dummy tool is rendered, so that the saved prefix still includes the tools' header. */
const DUMMY_TOOL = { name: "", description: "", parameters: {} };

export function createEngine({
  decoding,
  format,
  maxInputTokens,
  savedPrefixes,
  release,
}: EngineParts): Engine {
  const { prefixCache, vocabulary, grammars } = decoding;
  let prefixSaved = false;

  const withinLimit = (pieces: Piece[]) =>
    pieces.join("").length <= maxInputTokens * MOST_CHARACTERS_A_TOKEN &&
    vocabulary.encode(pieces).length <= maxInputTokens;
  const fits = (prompt: Prompt) => withinLimit(format.render(prompt));

  /** The prefix of every prompt with this opening: what two different next messages share. */
  function prefixTokens({ system, tools, messages = [], today }: Opening): number[] {
    const [a = [], b = []] = ["a", "b"].map((content) =>
      vocabulary.encode(
        format.render({ system, tools, today, messages: [...messages, { role: "user", content }] }),
      ),
    );
    return a.slice(0, commonPrefix(a, b));
  }

  /** Saves the KV cache for as much of `tokens` as comes from the site's instructions and lasting tools alone. */
  async function savePrefix({ system, tools, lastingTools = 0 }: Opening, tokens: number[]) {
    prefixSaved = true;
    const lasting = tools.slice(0, lastingTools);
    const prefix = prefixTokens({ system, tools: lasting.length > 0 ? lasting : [DUMMY_TOOL] });
    await savedPrefixes?.keep(prefix.slice(0, commonPrefix(prefix, tokens)), lasting, prefixCache);
  }

  return {
    fits,

    async warm(given, signal, onRead) {
      const prefix = savedPrefixes?.arrange(given) ?? given;
      const tokens = prefixTokens(prefix);
      await savedPrefixes?.restore(tokens, prefixCache);
      if (prefixCache.held(tokens) < tokens.length) await prefixCache.logitsAfter(tokens, signal, [], onRead);
      await savePrefix(prefix, tokens);
    },

    async generate(given, signal, onToken, onRead) {
      const prompt = savedPrefixes?.arrange(given) ?? given;
      if (!fits(prompt)) throw new PromptTooLongError({ code: "run.too-long" });
      const pieces = format.renderNext?.(prompt, withinLimit) ?? format.render(prompt);
      const tokens = vocabulary.encode(pieces);
      await savedPrefixes?.restore(tokens, prefixCache);
      const decoder = new Decoder(decoding, pieces, signal, onRead);
      let text = "";
      const write = (piece: string) => {
        text += piece;
        if (piece) onToken(piece);
      };
      try {
        await format.answer(decoder, prompt, { text: write, call: (call) => write(writeCall(call)) });
      } catch (error) {
        if (!(error instanceof CutShort)) throw error;
        // An unclosed tag tells the output parser that a call was cut short, which the prose so far may promise.
        write(CALL_OPEN);
      }
      // Only a visit's first prefix is saved, or nested runs and side questions would crowd out the pages'.
      if (!prefixSaved) void savePrefix(prompt, tokens);
      return {
        text,
        usage: decoder.usage,
        ...(format.answersDoubts && { answersDoubts: true }),
        ...(decoder.truncated && { truncated: true }),
        ...(prompt.trace && { rendered: vocabulary.spell(pieces) }),
      };
    },

    async dispose() {
      prefixCache.dispose();
      grammars.dispose();
      await release();
    },
  };
}
