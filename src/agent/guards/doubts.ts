import type { Prompt, ProviderTool } from "../../types/provider";
import type { Call } from "../markup";
import { isMarkedRisky } from "../risk";
import { ASKED_QUESTION, askedPrompt, NOT_ASKED_FOR } from "./asked";
import { dayPrompt, unseenDay } from "./days";
import type { Context } from "./evidence";
import { recentWords } from "./figures";
import { unseen } from "./refusal";

/** Something about a call that code cannot judge: a question for the model, and the call's answer if it says no. */
export interface Doubt {
  readonly question: Prompt;
  readonly error: string;
}

export function doubtsAbout(call: Call, tool: ProviderTool, context: Context): Doubt[] {
  const { conversation } = context;
  const remarks = [...conversation.past, conversation.current].map(({ typed, steps }) => ({
    typed,
    reply: steps.at(-1)?.text,
  }));
  const day = unseenDay(call, tool, context);
  const words = recentWords(conversation).reverse().join(" | ");
  return [
    ...(isMarkedRisky(tool) ? [{ question: askedPrompt(tool, remarks), error: NOT_ASKED_FOR }] : []),
    ...(day ? [{ question: dayPrompt(words), error: unseen(day) }] : []),
  ];
}

export const isDoubt = ({ system }: Prompt): boolean =>
  system.startsWith(ASKED_QUESTION) || system === dayPrompt("").system;
