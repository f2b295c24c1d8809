import type { Call } from "../../shared/call-syntax";
import type { Prompt } from "../../types/provider";
import type { Decoder } from "../decoder";
import type { Piece } from "../vocabulary";

/** How one kind of model is spoken to, and how it answers. */
export interface Format {
  /** Everything before the reply, ordered from what stays to what changes. */
  render(prompt: Prompt): Piece[];
  /** Takes the place of `render` in a generation, to lay the prompt out as a sequel to the one before, if that `fits`. */
  renderNext?(prompt: Prompt, fits: (pieces: Piece[]) => boolean): Piece[];
  /** See `Generation.answersDoubts`. */
  readonly answersDoubts?: boolean;
  /** `reply` already follows the rendered prompt. */
  answer(decoder: Decoder, prompt: Prompt, output: Output): Promise<void>;
}

export interface Output {
  readonly text: (piece: string) => void;
  readonly call: (call: Call) => void;
}
