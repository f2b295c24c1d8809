import type { Prompt } from "../../types/provider";
import { callsOf } from "../conversation";
import type { Call } from "../../shared/call-syntax";
import { isMarkedRisky } from "../tools/risk";
import { isSecondChoice } from "../tools/stuck-tools";
import type { ToolSet } from "../tools/tool-set";
import { ASKED_QUESTION, askedPrompt } from "./asked-for";
import { doubtedChoices } from "./choice-doubts";
import { CHOICE_QUESTION } from "./choices";
import { dayPrompt, unseenDay } from "./dates";
import type { GuardContext } from "./evidence";
import { recentWords } from "./figures";
import { isInjected } from "./injection";
import { NOT_ASKED_FOR, unseen } from "./call-checks";

/** Something about a call that code cannot judge: a question for the model, and the call's answer if it says no. */
export interface Doubt {
  readonly question: Prompt;
  readonly error: string;
}

export function doubtsAbout(call: Call, toolSet: ToolSet, context: GuardContext): Doubt[] {
  const tool = toolSet.get(call.name);
  if (!tool) return [];
  const { conversation } = context;
  const remarks = [...conversation.past, conversation.current].map(({ typed, steps }) => ({
    typed,
    reply: steps.at(-1)?.text,
  }));
  const day = unseenDay(call, tool, context);
  const words = recentWords(conversation).reverse().join(" | ");
  // A tool that was held back is asked about again, also where the person's answer holds its name: "don't delete it".
  const wasHeld = [conversation.past.at(-1), conversation.current]
    .flatMap(callsOf)
    .some(({ name, state }) => name === tool.name && state === "unasked");
  const needsAsking =
    isMarkedRisky(tool) ||
    wasHeld ||
    isSecondChoice(tool, conversation.current.steps) ||
    isInjected(tool, toolSet, conversation);
  return [
    ...(needsAsking ? [{ question: askedPrompt(tool, remarks), error: NOT_ASKED_FOR }] : []),
    ...doubtedChoices(call, toolSet, remarks, conversation.current),
    ...(day ? [{ question: dayPrompt(words), error: unseen(day) }] : []),
  ];
}

export const isDoubt = ({ system }: Prompt): boolean =>
  [ASKED_QUESTION, CHOICE_QUESTION, dayPrompt("").system].some((question) => system.startsWith(question));
