import { KvCache, type KvTensors } from "./kv-cache";
import type { Forward, Logits } from "./forward-pass";
import { PassSizer } from "./pass-size";
import type { Abilities } from "./self-check";

/** A KV cache, and the tokens that it holds. */
export interface Branch {
  tokens: readonly number[];
  readonly cache: KvCache;
}

/** A branch that would lose this many tokens is kept as a spare instead of being rolled back. */
const WORTH_KEEPING = 64;
const MOST_SPARE = { branches: 2, bytes: 256 * 2 ** 20 };
/** A prompt this short is a side question. It takes little memory, so spare branches of any size are kept. */
const SIDE_QUESTION_TOKENS = 256;

export function commonPrefix(a: readonly number[], b: readonly number[]): number {
  let length = 0;
  while (length < a.length && a[length] === b[length]) length++;
  return length;
}

/**
 * Answers "what follows these tokens?" while computing none of them twice. Callers always pass the whole sequence;
 * prefix reuse, rollback, chunked prefill and drafts all happen in here.
 */
export class PrefixCache {
  /** Conversations that a nested run or another chat interrupted, latest first. */
  private spare: Branch[] = [];
  /** The logits after each of the last few tokens held. */
  private recent: Logits[] = [];
  private readonly sizer: PassSizer;

  constructor(
    private readonly forward: Forward,
    private readonly abilities: Abilities,
    private current: Branch = { tokens: [], cache: new KvCache() },
  ) {
    this.sizer = new PassSizer(abilities.longestPass);
  }

  /** How many of the first `tokens` are cached, and need no prefill. */
  held(tokens: readonly number[]): number {
    return this.usable(this.bestFor(tokens), tokens);
  }

  /** The `proposed` draft of the next tokens goes in the same pass. While it proves right, later calls need none. */
  async logitsAfter(
    tokens: readonly number[],
    signal: AbortSignal,
    proposed: readonly number[] = [],
    onRead?: () => void,
  ): Promise<Logits> {
    const held = this.current.tokens;
    const known =
      commonPrefix(tokens, held) === tokens.length && this.recent.at(tokens.length - held.length - 1);
    if (known) return known;

    this.switchBranch(tokens.slice(0, -1));
    while (tokens.length - this.current.tokens.length > this.sizer.size) {
      const from = this.current.tokens.length;
      await this.pass(tokens.slice(from, from + this.sizer.size), 1, signal);
      onRead?.();
    }
    const rest = tokens.slice(this.current.tokens.length);
    const draft = this.abilities.rollsBack ? proposed.slice(0, this.abilities.longestPass - rest.length) : [];
    await this.pass([...rest, ...draft], 1 + draft.length, signal);
    return this.recent[0]!;
  }

  /** Takes in a cache that was computed earlier. */
  adopt(branch: Branch): void {
    this.spare.unshift(branch);
  }

  /** The keys and values of `tokens`, if they are cached and not on a GPU. */
  kvOf(tokens: readonly number[]): KvTensors | undefined {
    const { cache, tokens: held } = this.bestFor(tokens);
    return cache.onGpu || commonPrefix(tokens, held) < tokens.length ? undefined : cache.exact(tokens.length);
  }

  dispose(): void {
    for (const { cache } of [this.current, ...this.spare]) cache.dispose();
  }

  private usable({ tokens: held }: Branch, tokens: readonly number[]): number {
    const shared = commonPrefix(held, tokens);
    return this.abilities.rollsBack || shared === held.length ? shared : 0;
  }

  private bestFor(tokens: readonly number[]): Branch {
    const better = (best: Branch, each: Branch) =>
      this.usable(each, tokens) > this.usable(best, tokens) ? each : best;
    return this.spare.reduce(better, this.current);
  }

  /** Leaves the current branch holding a prefix of `tokens`, as long as can be had, and nothing else. */
  private switchBranch(tokens: readonly number[]): void {
    const best = this.bestFor(tokens);
    const kept = this.usable(best, tokens);
    // Rows on a GPU cannot be copied, so a new branch there starts from nothing.
    const copied = best.cache.onGpu ? 0 : kept;
    const forks = best.tokens.length - kept > WORTH_KEEPING && kept - copied < WORTH_KEEPING;
    const next = forks ? { tokens, cache: best.cache.copy(copied) } : best;
    next.cache.length = forks ? copied : kept;
    next.tokens = tokens.slice(0, next.cache.length);

    const others = [this.current, ...this.spare].filter((branch) => branch !== next);
    // A fork replaces an earlier one from the same prefix, so that a busy conversation cannot crowd out the rest.
    const superseded = (branch: Branch) =>
      forks && branch !== best && commonPrefix(branch.tokens, tokens) >= kept;
    const room = tokens.length <= SIDE_QUESTION_TOKENS ? Infinity : MOST_SPARE.bytes;
    let bytes = 0;
    this.spare = others
      .filter((branch) => !superseded(branch))
      .filter(({ cache }, at) => at < MOST_SPARE.branches && (bytes += cache.bytes) <= room);
    for (const branch of others) if (!this.spare.includes(branch)) branch.cache.dispose();
    [this.current, this.recent] = [next, []];
  }

  private async pass(tokens: readonly number[], keep: number, signal: AbortSignal): Promise<void> {
    this.recent = await this.sizer.run(tokens.length, signal, () =>
      this.forward(this.current.cache, tokens, keep),
    );
    this.current.tokens = [...this.current.tokens, ...tokens];
  }
}
