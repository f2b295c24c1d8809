import { CALL_OPEN } from "../../agent/markup";
import type { Usage } from "../../types/widget";
import { draft } from "./draft";
import { toEbnf, type Layout } from "./grammar/ebnf";
import type { Grammars } from "./grammar/grammars";
import { readArguments } from "./grammar/notation";
import type { Shape } from "./grammar/shape";
import { likeliest, likeliestAtCost, maskOf, type Mask } from "./logits";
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

/** What to take off the logit of a token that would turn the text `before` into the text `after`. */
export type Cost = (before: string, after: string) => number;

const free: Cost = () => 0;

export const MAX_REPLY_TOKENS = 256;

/** A call cannot be finished: the reply reached its limit, or the model gave no allowed token a score. */
export class CutShort extends Error {}

/** One reply as it is written, greedily. A format composes it from three moves: choose, values and prose. */
export class Reply {
  private tokens: number[] = [];
  private length = 0;
  private longestPrompt = 0;
  private uncached = 0;

  constructor(
    private readonly decoder: Decoder,
    private readonly signal: AbortSignal,
  ) {}

  get usage(): Usage {
    const [inputTokens, outputTokens] = [Math.max(this.longestPrompt, this.uncached), this.length];
    return {
      inputTokens,
      cachedInputTokens: inputTokens - this.uncached,
      outputTokens,
      totalTokens: inputTokens + outputTokens,
    };
  }

  /** Sets the prompt that the next moves follow. One reply may try several. */
  after(prompt: readonly Piece[]): this {
    this.tokens = this.decoder.vocabulary.encode(prompt);
    this.longestPrompt = Math.max(this.longestPrompt, this.tokens.length);
    this.uncached += this.tokens.length - this.decoder.log.held(this.tokens);
    return this;
  }

  logits(guess: readonly number[] = []): Promise<Logits> {
    if (this.length >= MAX_REPLY_TOKENS) throw new CutShort();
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
      if (token < 0) throw new CutShort();
      this.write(token);
      open = open.filter(({ tokens }) => tokens[at] === token);
    }
  }

  /** Writes a call's arguments under their grammar, and returns them with the text that followed. */
  async values(shape: Shape, layout: Layout, cost = free) {
    const { vocabulary, grammars } = this.decoder;
    const start = this.tokens.length;
    const written = (...next: number[]) => vocabulary.decode([...this.tokens.slice(start), ...next]);
    const matcher = await grammars.matcher(toEbnf(shape, layout));
    try {
      while (!matcher.isTerminated()) {
        const forced = vocabulary.encode([matcher.findJumpForwardString()]);
        const refused = forced.findIndex((token) => !matcher.acceptToken(token));
        const accepted = refused < 0 ? forced : forced.slice(0, refused);
        // Forced text can stop inside what the model would write as one token, so its last token is left open.
        if (!matcher.isTerminated() && accepted.pop() !== undefined) matcher.rollBack(1);
        this.write(...accepted);
        if (matcher.isTerminated()) break;

        const [mask, before] = [await matcher.getNextTokenBitmask(), written()];
        const logits = await this.logits(draft(this.tokens));
        const token = likeliestAtCost(logits, mask, (next) => cost(before, written(next)));
        if (token < 0 || !matcher.acceptToken(token)) throw new CutShort();
        this.write(token);
      }
    } finally {
      matcher.dispose();
    }
    const text = written();
    const after = layout.after.find((ending) => text.endsWith(ending))!;
    return {
      values: readArguments(text.slice(0, text.length - after.length).trimStart(), layout.notation),
      after,
    };
  }

  /** Streams free text. Returns true if it stopped at the control token that opens a call. */
  async prose(onText: (piece: string) => void, cost = free): Promise<boolean> {
    const { vocabulary, proseMask } = this.decoder;
    const [callToken] = vocabulary.fixed(CALL_OPEN);
    const start = this.tokens.length;
    let [text, sent] = ["", 0];
    const send = (settled: string) => {
      const end = settled.trimEnd().length;
      if (end > sent) onText(settled.slice(sent, end));
      sent = Math.max(sent, end);
    };
    const written = (next: number) => vocabulary.decode([...this.tokens.slice(start), next]).trimStart();

    while (this.length < MAX_REPLY_TOKENS) {
      const logits = await this.logits(this.tokens.length > start ? draft(this.tokens) : []);
      const token = likeliestAtCost(logits, proseMask.slice(), (next) => cost(text, written(next)));
      if (token < 0 || vocabulary.stops.includes(token)) break;
      text = token === callToken ? text + CALL_OPEN : written(token);
      this.write(token);
      const call = text.indexOf(CALL_OPEN);
      send(call < 0 ? withoutOpenEnd(text) : text.slice(0, call));
      // A tag that is spelled out was copied from some text. It ends the reply, which could not show it.
      if (call >= 0) return token === callToken;
    }
    send(text);
    return false;
  }

  private write(...tokens: number[]): void {
    this.tokens.push(...tokens);
    this.length += tokens.length;
  }
}

/** Leaves out an ending whose sense the next token could change: half a character, or part of a call's tag. */
function withoutOpenEnd(text: string): string {
  const tag = text.lastIndexOf("<");
  return (tag >= 0 && CALL_OPEN.startsWith(text.slice(tag)) ? text.slice(0, tag) : text).replace(
    /\uFFFD+$/,
    "",
  );
}
