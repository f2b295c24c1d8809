import { KvCache, type Tensors } from "./kv-cache";
import type { Forward, Logits } from "./network";
import { Pace } from "./pace";
import type { Abilities } from "./self-check";

/** A cache, and the tokens that it holds. */
export interface Branch {
  tokens: readonly number[];
  readonly cache: KvCache;
}

/** A branch that would lose this many tokens, and most of itself, is set aside instead of cut. */
const WORTH_KEEPING = 128;

export function commonPrefix(a: readonly number[], b: readonly number[]): number {
  let length = 0;
  while (length < a.length && a[length] === b[length]) length++;
  return length;
}

/**
 * Answers "what follows these tokens?" while computing none of them twice. Callers always pass the whole sequence;
 * reuse, rollback, chunking and drafts all happen in here.
 */
export class TokenLog {
  /** The conversation that a nested run or another chat interrupted. */
  private spare?: Branch;
  /** The logits after each of the last few tokens held. */
  private recent: Logits[] = [];
  private readonly pace: Pace;

  constructor(
    private readonly forward: Forward,
    private readonly abilities: Abilities,
    private current: Branch = { tokens: [], cache: new KvCache() },
  ) {
    this.pace = new Pace(abilities.longestPass);
  }

  /** Turns to the branch that holds most of a new prompt, and says how many of its tokens that is. */
  turnTo(prompt: readonly number[]): number {
    const shared = ({ tokens }: Branch) => commonPrefix(tokens, prompt);
    if (this.spare && shared(this.spare) > shared(this.current)) this.switchTo(this.spare);

    const { tokens, cache } = this.current;
    const kept = shared(this.current);
    if (tokens.length - kept > Math.max(kept, WORTH_KEEPING) && !cache.onGpu) {
      this.switchTo({ tokens: tokens.slice(0, kept), cache: cache.copy(kept) });
    }
    return this.abilities.rollsBack || kept === this.current.tokens.length ? kept : 0;
  }

  /** `guess` is read in the same pass. As far as it proves right, later calls need no pass at all. */
  async logitsAfter(
    tokens: readonly number[],
    signal: AbortSignal,
    guess: readonly number[] = [],
  ): Promise<Logits> {
    const held = this.current.tokens;
    const shared = commonPrefix(tokens, held);
    const known = shared === tokens.length && this.recent[this.recent.length - 1 - (held.length - shared)];
    if (known) return known;

    this.cutTo(Math.min(shared, tokens.length - 1));
    while (tokens.length - this.current.tokens.length > this.pace.size) {
      const from = this.current.tokens.length;
      await this.pass(tokens.slice(from, from + this.pace.size), 1, signal);
    }
    const rest = tokens.slice(this.current.tokens.length);
    const draft = this.abilities.rollsBack ? guess.slice(0, this.abilities.longestPass - rest.length) : [];
    await this.pass([...rest, ...draft], 1 + draft.length, signal);
    return this.recent[0]!;
  }

  /** The cache rows of `tokens`, if they are held where they can be copied. */
  rowsOf(tokens: readonly number[]): Tensors | undefined {
    const { cache, tokens: held } = this.current;
    return cache.onGpu || commonPrefix(tokens, held) < tokens.length ? undefined : cache.exact(tokens.length);
  }

  dispose(): void {
    this.current.cache.dispose();
  }

  private switchTo(branch: Branch): void {
    [this.spare, this.current, this.recent] = [this.current, branch, []];
  }

  private cutTo(length: number): void {
    if (length === this.current.tokens.length) return;
    this.current.cache.length = this.abilities.rollsBack ? length : 0;
    this.current.tokens = this.current.tokens.slice(0, this.current.cache.length);
    this.recent = [];
  }

  private async pass(tokens: readonly number[], keep: number, signal: AbortSignal): Promise<void> {
    this.recent = await this.pace.run(tokens.length, signal, () =>
      this.forward(this.current.cache, tokens, keep),
    );
    this.current.tokens = [...this.current.tokens, ...tokens];
  }
}
