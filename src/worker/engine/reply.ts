import { CALL_OPEN } from "../../agent/markup";
import type { JsonSchema } from "../../types/widget";
import { draft } from "./draft";
import { toEbnf, type Surround } from "./grammar/ebnf";
import type { Grammars } from "./grammar/grammars";
import { argumentsShape } from "./grammar/shape";
import { likeliest, maskOf, type Mask } from "./logits";
import type { Logits } from "./network";
import type { TokenLog } from "./token-log";
import type { Piece, Vocabulary } from "./vocabulary";

export interface Decoder {
  readonly log: TokenLog;
  readonly vocabulary: Vocabulary;
  readonly grammars: Grammars;
  /** The tokens that prose may hold, and those that end it. */
  readonly proseMask: Mask;
}

export const MAX_REPLY_TOKENS = 256;

/** The reply reached its limit in the middle of a call. */
export class CutShort extends Error {}

/** One reply as it is written, greedily. A format composes it from three moves: choose, values and prose. */
export class Reply {
  private readonly tokens: number[];

  constructor(
    private readonly decoder: Decoder,
    private readonly prompt: readonly number[],
    private readonly signal: AbortSignal,
  ) {
    this.tokens = [...prompt];
  }

  get length(): number {
    return this.tokens.length - this.prompt.length;
  }

  logits(guess: readonly number[] = []): Promise<Logits> {
    return this.decoder.log.logitsAfter(this.tokens, this.signal, guess);
  }

  /** Writes the option that the model prefers, and returns its index. The model is asked only where options part. */
  async choose(options: readonly (readonly Piece[])[]): Promise<number> {
    let open = options.map((pieces, index) => ({ index, tokens: this.decoder.vocabulary.encode(pieces) }));
    for (let at = 0; ; at++) {
      const written = open.find(({ tokens }) => tokens.length === at);
      if (written) return written.index;
      const next = [...new Set(open.map(({ tokens }) => tokens[at]!))];
      const token = next.length > 1 ? likeliest(await this.logits(), maskOf(next)) : next[0]!;
      this.tokens.push(token);
      open = open.filter(({ tokens }) => tokens[at] === token);
    }
  }

  /** Writes a call's arguments under their grammar, and returns them with the text that followed. */
  async values(
    schema: JsonSchema,
    surround: Surround,
  ): Promise<{ values: Record<string, unknown>; after: string }> {
    const { vocabulary, grammars } = this.decoder;
    const start = this.tokens.length;
    const matcher = await grammars.matcher(toEbnf(argumentsShape(schema), surround));
    try {
      while (!matcher.isTerminated()) {
        const forced = vocabulary.encode([matcher.findJumpForwardString()]);
        const refused = forced.findIndex((token) => !matcher.acceptToken(token));
        this.tokens.push(...(refused < 0 ? forced : forced.slice(0, refused)));
        if (matcher.isTerminated()) break;
        // Forced text can stop inside what the model would write as one token, so its last token is left open.
        if (refused < 0 && forced.length > 0) {
          matcher.rollBack(1);
          this.tokens.pop();
        }
        if (this.length >= MAX_REPLY_TOKENS) throw new CutShort();
        const mask = await matcher.getNextTokenBitmask();
        const token = likeliest(await this.logits(draft(this.tokens)), mask);
        if (token < 0 || !matcher.acceptToken(token)) throw new CutShort();
        this.tokens.push(token);
      }
    } finally {
      matcher.dispose();
    }
    const text = vocabulary.decode(this.tokens.slice(start));
    const after = surround.after.find((ending) => text.endsWith(ending))!;
    return {
      values: JSON.parse(text.slice(text.indexOf("{"), text.length - after.length)) as Record<
        string,
        unknown
      >,
      after,
    };
  }

  /** Streams free text. Returns true if it stopped at the opening of a call, which is never streamed. */
  async prose(onText: (piece: string) => void): Promise<boolean> {
    const { vocabulary, proseMask } = this.decoder;
    const [callToken] = vocabulary.fixed(CALL_OPEN);
    const start = this.tokens.length;
    let [text, sent] = ["", 0];
    const sendUpTo = (end: number) => {
      if (end > sent) onText(text.slice(sent, end));
      sent = Math.max(sent, end);
    };

    while (this.length < MAX_REPLY_TOKENS) {
      const token = likeliest(
        await this.logits(this.tokens.length > start ? draft(this.tokens) : []),
        proseMask,
      );
      if (vocabulary.stops.includes(token)) break;
      this.tokens.push(token);
      text = token === callToken ? text + CALL_OPEN : vocabulary.decode(this.tokens.slice(start));
      if (text.includes(CALL_OPEN)) {
        sendUpTo(text.slice(0, text.indexOf(CALL_OPEN)).trimEnd().length);
        return true;
      }
      sendUpTo(settledLength(text));
    }
    sendUpTo(text.trimEnd().length);
    return false;
  }
}

/** Leaves out an ending that the next token could change the sense of: half a character, a space, or part of a tag. */
function settledLength(text: string): number {
  const tag = text.lastIndexOf("<");
  const beforeTag = tag >= 0 && CALL_OPEN.startsWith(text.slice(tag)) ? text.slice(0, tag) : text;
  return beforeTag.replace(/\uFFFD+$/, "").trimEnd().length;
}
