import type { Prompt, ProviderTool } from "../../types/provider";
import { ends } from "../../shared/ends";

/** A visitor's message, and the reply if it has had one. */
export interface Remark {
  readonly typed: string;
  readonly reply?: string;
}

export const ASKED_QUESTION = "Does the message ask for this action? Answer yes or no.";

const CHARS = { description: 300, earlier: 200, latest: 600 };

/** A request can be spread over a few messages: "cancel it", "Which one?", "the kayak". */
export const lastFew = (remarks: readonly Remark[]): Remark[] => remarks.slice(-3);

/** A question about the last of `remarks`. The model sees no other tool and no result, so neither can sway it. */
export function questionOn(remarks: readonly Remark[], system: string): Prompt {
  const lines = lastFew(remarks)
    .slice(0, -1)
    .flatMap(({ typed, reply = "" }) => [
      `Before: ${ends(typed, CHARS.earlier)}`,
      `Reply: ${ends(reply, CHARS.earlier)}`,
    ]);
  const content = [...lines, ends(remarks.at(-1)?.typed ?? "", CHARS.latest)].join("\n");
  return { system, tools: [], messages: [{ role: "user", content }] };
}

export const toolLine = ({ name, description }: ProviderTool): string =>
  `${name}: ${ends(description, CHARS.description)}`;

/** Asks the model whether the last of `remarks` calls for `tool`. */
export const askedPrompt = (tool: ProviderTool, remarks: readonly Remark[]): Prompt =>
  questionOn(remarks, `${ASKED_QUESTION}\n${toolLine(tool)}`);
