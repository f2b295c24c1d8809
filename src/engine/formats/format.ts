import type { Call } from "../../shared/call-syntax";
import type { Prompt } from "../../types/provider";
import type { Decoder } from "../decoder";
import type { Piece } from "../vocabulary";

/** How one family of models has its prompt rendered, and its reply decoded. */
export interface Format {
  /** Everything before the reply, ordered from what stays to what changes. */
  render(prompt: Prompt): Piece[];
  /** Takes the place of `render` in a generation, to keep the previous prompt as a prefix, if that `fits`. */
  renderNext?(prompt: Prompt, fits: (pieces: Piece[]) => boolean): Piece[];
  /** See `Generation.answersDoubts`. */
  readonly answersDoubts?: boolean;
  /** Decodes the reply. `decoder` already holds the rendered prompt. */
  answer(decoder: Decoder, prompt: Prompt, output: Output): Promise<void>;
}

export interface Output {
  readonly text: (piece: string) => void;
  readonly call: (call: Call) => void;
}
