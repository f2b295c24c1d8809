import type { Prompt, ProviderTool } from "../../types/provider";
import { ends } from "../../shared/ends";

/** A visitor's message, and the reply if it has had one. */
export interface Remark {
  readonly typed: string;
  readonly reply?: string;
}

export const ASKED_QUESTION = "Does the message ask for this action? Answer yes or no.";

/** A request can be spread over a few messages: "cancel it", "Which one?", "the kayak". */
const EARLIER_MESSAGES = 2;
const CHARS = { description: 300, earlier: 200, latest: 600 };

/** Asks the model whether the last of `remarks` calls for `tool`. It sees no other tool and no result, so neither can sway it. */
export function askedPrompt({ name, description }: ProviderTool, remarks: readonly Remark[]): Prompt {
  const lines = remarks
    .slice(-EARLIER_MESSAGES - 1, -1)
    .flatMap(({ typed, reply = "" }) => [
      `Before: ${ends(typed, CHARS.earlier)}`,
      `Reply: ${ends(reply, CHARS.earlier)}`,
    ]);
  return {
    system: `${ASKED_QUESTION}\n${name}: ${ends(description, CHARS.description)}`,
    tools: [],
    messages: [
      { role: "user", content: [...lines, ends(remarks.at(-1)?.typed ?? "", CHARS.latest)].join("\n") },
    ],
  };
}
