import type { Shape } from "../../grammar/shape";
import type { Cost, Reply } from "../../reply";
import type { Piece } from "../../vocabulary";
import type { Odds } from "./turnings";

/** One way to go on, with each text that can spell it. */
interface Turning<Outcome> {
  readonly outcome: Outcome;
  readonly texts: readonly string[];
  readonly cost: number;
}

/** The end of a text that a token can share with what follows: `"` with `,`, or a space with a word. */
const LOOSE_END = / ?[^\p{L}\p{N}\s]{0,8} ?$/u;

/**
 * Asks the model how a call goes on. Every question gives the call's whole text so far, so that a value can be taken
 * back, and the cache makes that free.
 */
export class Pen {
  constructor(
    private readonly reply: Reply,
    private readonly prompt: readonly Piece[],
    readonly pad: string,
  ) {}

  async pick<Outcome>(text: string, turnings: readonly Turning<Outcome>[]): Promise<Outcome> {
    if (turnings.length === 1) return turnings[0]!.outcome;
    const end = this.upTo(text);
    return this.reply.prefer(
      turnings.flatMap(({ outcome, texts, cost }) =>
        texts.map((next) => ({ outcome, cost, pieces: [end + next] })),
      ),
    );
  }

  goesOn(text: string, texts: Record<keyof Odds, readonly string[]>, odds: Odds): Promise<boolean> {
    return this.pick(text, [
      { outcome: false, texts: texts.stop, cost: odds.stop },
      { outcome: true, texts: texts.more, cost: odds.more },
    ]);
  }

  write(text: string, shape: Shape, cost?: Cost): Promise<unknown> {
    return this.reply.value(shape, { before: this.upTo(text), pad: this.pad }, cost);
  }

  /** Has the model read `text` but for its loose end, which is returned. */
  private upTo(text: string): string {
    const end = LOOSE_END.exec(text.slice(-10))![0];
    this.reply.after([...this.prompt, text.slice(0, text.length - end.length)]);
    return end;
  }
}
