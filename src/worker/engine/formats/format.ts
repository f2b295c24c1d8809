import type { Call } from "../../../agent/markup";
import type { Prompt, ProviderTool } from "../../../types/provider";
import { spacedJson } from "../json";
import type { Reply } from "../reply";
import type { Piece } from "../vocabulary";

/** How one family of models is spoken to, and how it answers. */
export interface Format {
  /** Everything before the reply, ordered from what stays to what changes. */
  render(prompt: Prompt): Piece[];
  answer(reply: Reply, prompt: Prompt, output: Output): Promise<void>;
}

export interface Output {
  readonly text: (piece: string) => void;
  readonly call: (call: Call) => void;
}

/** A tool as the trained families were shown it. */
export const toolJson = ({ name, description, parameters }: ProviderTool) =>
  spacedJson({ type: "function", function: { name, description, parameters } });

export const callJson = (call: Call) => spacedJson({ name: call.name, arguments: call.arguments });

/** Has the model write `callJson` after `lead`, then one of `endings`. Returns the ending that it chose. */
export async function writeJsonCall(
  reply: Reply,
  tools: readonly ProviderTool[],
  { lead, endings }: { lead: string; endings: readonly string[] },
  output: Output,
): Promise<string> {
  const heads = tools.map(({ name }) => [`${lead}{"name": ${JSON.stringify(name)}, "arguments":`]);
  const { name, parameters } = tools[await reply.choose(heads)]!;
  const { values, after } = await reply.values(parameters, {
    before: " ",
    after: endings.map((each) => `}${each}`),
  });
  output.call({ name, arguments: values });
  return after.slice(1);
}
