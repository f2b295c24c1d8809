import { CALL_OPEN } from "../agent/markup";
import type { Usage } from "../types/widget";
import { draft } from "./draft";
import { toEbnf, type Layout } from "./grammar/ebnf";
import type { Grammars } from "./grammar/grammars";
import { readValue } from "./grammar/notation";
import type { Shape } from "./grammar/shape";
import { likeliestAtCost, logTotal, type Mask } from "./logits";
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

/** One spelling of an outcome, and what to take off its logits. */
export interface Way<Outcome> {
  readonly outcome: Outcome;
  readonly pieces: readonly Piece[];
  readonly cost: number;
}

const free: Cost = () => 0;

export const MAX_REPLY_TOKENS = 256;

/** A call cannot be finished: the reply reached its limit, or the model gave no allowed token a score. */
export class CutShort extends Error {}

/** One reply as it is written, greedily. A format composes it from three moves: a choice, a value and prose. */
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

  /** The log-probability that `text` comes next. It takes one pass, and writes nothing. */
  async likelihood(text: string): Promise<number> {
    const { log, vocabulary } = this.decoder;
    const tokens = vocabulary.encode([text]);
    this.uncached += tokens.length;
    let total = 0;
    for (const [at, token] of tokens.entries()) {
      const before = [...this.tokens, ...tokens.slice(0, at)];
      const logits = await log.logitsAfter(before, this.signal, tokens.slice(at, -1));
      total += logits[token]! - logTotal(logits);
    }
    return total;
  }

  /** Writes the option that the model prefers, and returns its index. The model is asked only where options part. */
  async choose(options: readonly (readonly Piece[])[]): Promise<number> {
    const start = this.tokens.length;
    const index = await this.prefer(options.map((pieces, outcome) => ({ pieces, outcome, cost: 0 })));
    this.write(...this.decoder.vocabulary.encode(options[index]!).slice(this.tokens.length - start));
    return index;
  }

  /** Follows the likeliest of `ways`, once each has paid its cost, only until one outcome is left. */
  async prefer<Outcome>(ways: readonly Way<Outcome>[]): Promise<Outcome> {
    let open = ways.map((way) => ({ ...way, tokens: this.decoder.vocabulary.encode(way.pieces) }));
    for (let at = 0; ; at++) {
      const first = open.find(({ tokens }) => tokens.length === at) ?? open[0]!;
      if (first.tokens.length === at || open.every(({ outcome }) => outcome === first.outcome))
        return first.outcome;
      let token = first.tokens[at]!;
      if (open.some(({ tokens }) => tokens[at] !== token)) {
        const logits = await this.logits();
        const scores = open.map(({ tokens, cost }) => logits[tokens[at]!]! - cost);
        const best = open[scores.indexOf(Math.max(...scores))];
        if (!best) throw new CutShort();
        token = best.tokens[at]!;
      }
      this.write(token);
      open = open.filter(({ tokens }) => tokens[at] === token);
    }
  }

  /** Writes a value under its grammar, and returns it. `cost` is shown the text from the value's start. */
  async value(shape: Shape, layout: Layout, cost = free): Promise<unknown> {
    const { vocabulary, grammars } = this.decoder;
    const start = this.tokens.length;
    const written = (...next: number[]) =>
      vocabulary.decode([...this.tokens.slice(start), ...next]).slice(layout.before.length);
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
    return readValue(written(), layout.pad);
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
