import { parseExactly } from "../shared/exact-json";
import { CALL_OPEN } from "../shared/call-syntax";
import type { Usage } from "../types/widget";
import { lookUpDraft } from "./prompt-lookup";
import { toEbnf } from "./grammar/ebnf";
import type { Grammars } from "./grammar/grammars";
import type { Shape } from "../shared/schema-shape";
import { likeliest, maskOf, type Mask } from "./logits";
import type { Logits } from "./forward-pass";
import type { PrefixCache } from "./prefix-cache";
import type { Piece, Vocabulary } from "./vocabulary";

export interface DecoderParts {
  readonly prefixCache: PrefixCache;
  readonly vocabulary: Vocabulary;
  readonly grammars: Grammars;
  /** The tokens that prose may hold, and those that end it. */
  readonly proseMask: Mask;
}

export const MAX_REPLY_TOKENS = 256;

/** A call cannot be finished: the reply reached its limit, or the model gave no allowed token a score. */
export class CutShort extends Error {}

/** Decodes one reply, greedily. A format builds the reply out of three methods: `choose`, `value` and `prose`. */
export class Decoder {
  /** Whether prose reached the token limit before the model had ended it. */
  truncated = false;

  private readonly tokens: number[];
  private readonly inputTokens: number;
  private readonly cachedInputTokens: number;

  constructor(
    private readonly parts: DecoderParts,
    prompt: readonly Piece[],
    private readonly signal: AbortSignal,
    private onRead?: () => void,
  ) {
    this.tokens = parts.vocabulary.encode(prompt);
    this.inputTokens = this.tokens.length;
    this.cachedInputTokens = parts.prefixCache.held(this.tokens);
  }

  get usage(): Usage {
    const { inputTokens, cachedInputTokens, length: outputTokens } = this;
    return { inputTokens, cachedInputTokens, outputTokens, totalTokens: inputTokens + outputTokens };
  }

  /** Writes the option that the model prefers, and returns its index. The model is asked only where options differ. */
  async choose(options: readonly (readonly Piece[])[]): Promise<number> {
    let open = options.map((pieces, index) => ({ index, tokens: this.parts.vocabulary.encode(pieces) }));
    let at = 0;
    for (; open.length > 1; at++) {
      const next = open.flatMap(({ tokens }) => tokens[at] ?? []);
      const ended = open.find(({ tokens }) => tokens.length === at);
      let token = next[0] ?? -1;
      if (ended || next.some((other) => other !== token)) {
        // Where one option is the start of another, it wins unless the model would go on with the longer one.
        token = likeliest(await this.logits(), ended ? this.parts.proseMask : maskOf(next));
        if (ended && !next.includes(token)) return ended.index;
        if (token < 0) throw new CutShort();
      }
      this.tokens.push(token);
      open = open.filter(({ tokens }) => tokens[at] === token);
    }
    this.tokens.push(...open[0]!.tokens.slice(at));
    return open[0]!.index;
  }

  /** Writes a space, a value under its grammar, and one of `endings`. */
  async value(shape: Shape, endings: readonly string[]): Promise<{ value: unknown; ending: string }> {
    const { vocabulary, grammars } = this.parts;
    const start = this.tokens.length;
    const matcher = await grammars.matcher(toEbnf(shape, endings));
    try {
      while (!matcher.isTerminated()) {
        const forced = vocabulary.encode([matcher.findJumpForwardString()]);
        const refused = forced.findIndex((token) => !matcher.acceptToken(token));
        const accepted = refused < 0 ? forced : forced.slice(0, refused);
        // Forced text can stop inside what the model would write as one token, so the model picks the last one.
        const likely = matcher.isTerminated() ? [] : accepted.splice(-1);
        if (likely.length > 0) matcher.rollBack(1);
        this.tokens.push(...accepted);
        if (matcher.isTerminated()) break;

        const mask = await matcher.getNextTokenBitmask();
        const token = likeliest(
          await this.logits(likely.length > 0 ? likely : lookUpDraft(this.tokens)),
          mask,
        );
        if (token < 0 || !matcher.acceptToken(token)) throw new CutShort();
        this.tokens.push(token);
      }
    } finally {
      matcher.dispose();
    }
    const text = vocabulary.decode(this.tokens.slice(start));
    const ending = endings.find((each) => text.endsWith(each))!;
    return { value: parseExactly(text.slice(0, -ending.length)), ending };
  }

  /**
   * Streams free text. Returns true if it stopped at the control token that opens a call, as only `mayCall` allows.
   * `likelyStart` is a draft of the reply's start, which is checked in the pass that ends the prompt.
   */
  async prose(
    onText: (piece: string) => void,
    mayCall: boolean,
    likelyStart: readonly Piece[] = [],
  ): Promise<boolean> {
    const { vocabulary, proseMask } = this.parts;
    const [callToken] = vocabulary.fixed(CALL_OPEN);
    const mask = mayCall && typeof callToken === "number" ? maskOf([callToken], proseMask) : proseMask;
    const start = this.tokens.length;
    let [text, sent] = ["", 0];
    const send = (settled: string) => {
      const end = settled.trimEnd().length;
      if (end > sent) onText(settled.slice(sent, end));
      sent = Math.max(sent, end);
    };
    const written = (next: number) => vocabulary.decode([...this.tokens.slice(start), next]).trimStart();

    while (this.length < MAX_REPLY_TOKENS) {
      const logits = await this.logits(
        this.tokens.length > start ? lookUpDraft(this.tokens) : vocabulary.encode(likelyStart),
      );
      const token = likeliest(logits, mask);
      if (token < 0 || vocabulary.stops.includes(token)) break;
      text = token === callToken ? text + CALL_OPEN : written(token);
      this.tokens.push(token);
      const call = text.indexOf(CALL_OPEN);
      send(call < 0 ? withoutOpenEnd(text) : text.slice(0, call));
      // A call's tag made of text tokens was copied from the prompt. The parser would read a call, so prose ends.
      if (call >= 0) return token === callToken;
    }
    this.truncated = this.length >= MAX_REPLY_TOKENS;
    send(text);
    return false;
  }

  private get length(): number {
    return this.tokens.length - this.inputTokens;
  }

  private logits(draft: readonly number[] = []): Promise<Logits> {
    if (this.length >= MAX_REPLY_TOKENS) throw new CutShort();
    // Only the first call reads the prompt.
    const { onRead } = this;
    this.onRead = undefined;
    return this.parts.prefixCache.logitsAfter(this.tokens, this.signal, draft, onRead);
  }
}

/** Leaves out an ending whose meaning the next token could change: half a character, or part of a call's tag. */
function withoutOpenEnd(text: string): string {
  const tag = text.lastIndexOf("<");
  const settled = tag >= 0 && CALL_OPEN.startsWith(text.slice(tag)) ? text.slice(0, tag) : text;
  return settled.replace(/\uFFFD+$/, "");
}
