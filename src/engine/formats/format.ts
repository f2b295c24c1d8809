import type { Call } from "../../agent/markup";
import type { Opening, Prompt, ProviderTool } from "../../types/provider";
import { spacedJson } from "../grammar/notation";
import type { Reply } from "../reply";
import type { Piece } from "../vocabulary";

/** How one family of models is spoken to, and how it answers. */
export interface Format {
  /** Everything before the reply, ordered from what stays to what changes. */
  render(prompt: Prompt): Piece[];
  answer(reply: Reply, prompt: Prompt, output: Output): Promise<void>;
  /** The other prompts that `answer` may have the model read, which must fit too. */
  detours?(prompt: Prompt): Piece[][];
  /** Does what `answer` would have to do once for this opening. */
  warm?(reply: Reply, opening: Opening): Promise<unknown>;
}

export interface Output {
  readonly text: (piece: string) => void;
  readonly call: (call: Call) => void;
}

/** A tool as the trained families were shown it. */
export const toolJson = ({ name, description, parameters }: ProviderTool) =>
  spacedJson({ type: "function", function: { name, description, parameters } });

/** A call as the trained families write it, and the part of it before the arguments. */
export const callJson = (call: Call) => spacedJson({ name: call.name, arguments: call.arguments });
export const callHead = (name: string) => `{"name": ${JSON.stringify(name)}, "arguments":`;
