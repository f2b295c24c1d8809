import type { Generation, Opening, Prompt } from "../../types/provider";

/** A loaded model. It has one cache, so `warm` and `generate` must not overlap. */
export interface Engine {
  fits(prompt: Prompt): boolean;
  warm(opening: Opening, signal: AbortSignal): Promise<void>;
  generate(prompt: Prompt, signal: AbortSignal, onToken: (piece: string) => void): Promise<Generation>;
  dispose(): Promise<void>;
}
