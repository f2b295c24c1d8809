import type { Prompt, ProviderTool } from "../../types/provider";
import { callsOf, type Turn } from "../conversation";
import type { Call } from "../../shared/call-syntax";
import { list } from "../../shared/flatten-schema";
import { isMarkedRisky, isRisky } from "../tools/risk";
import { isSecondChoice } from "../tools/stuck-tools";
import type { ToolSet } from "../tools/tool-set";
import { ASKED_QUESTION, askedPrompt, type Remark } from "./asked-for";
import {
  CHOICE_QUESTION,
  choicePrompt,
  chosenIn,
  isNamed,
  namedInstead,
  passedOver,
  typedWords,
} from "./choices";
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

/** The choices that the message's words are spent on: those of `call`, and of the turn's changes and calls to the same tool. */
function usedChoices(call: Call, toolSet: ToolSet, turn: Turn): unknown[] {
  const done = callsOf(turn).filter(
    ({ name, state }) => state === "done" && (name === call.name || isRisky(toolSet.get(name))),
  );
  return [call, ...done]
    .flatMap(({ name, arguments: values }) => chosenIn(values, toolSet.get(name)?.parameters ?? {}))
    .map(({ chosen }) => chosen.value);
}

/** A choice that the person did not name is in doubt where they named another, or where the call cannot be undone. */
function doubtedChoices(
  call: Call,
  tool: ProviderTool,
  remarks: readonly Remark[],
  used: readonly unknown[],
): Doubt[] {
  const [words, latestWords] = [typedWords(remarks), typedWords(remarks.slice(-1))];
  return chosenIn(call.arguments, tool.parameters).flatMap((value) => {
    if (isNamed(value, words)) return [];
    const named = passedOver(value, latestWords).filter((choice) => !used.includes(choice.value));
    if (named.length === 0 && !isMarkedRisky(tool)) return [];
    const { name } = value;
    const optional = name in call.arguments && !list(tool.parameters.required).includes(name);
    const error = named.length > 0 ? namedInstead(value, named) : unseen({ name, optional });
    return { question: choicePrompt(tool, value, remarks), error };
  });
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
    ...doubtedChoices(call, tool, remarks, usedChoices(call, toolSet, conversation.current)),
    ...(day ? [{ question: dayPrompt(words), error: unseen(day) }] : []),
  ];
}

export const isDoubt = ({ system }: Prompt): boolean =>
  [ASKED_QUESTION, CHOICE_QUESTION, dayPrompt("").system].some((question) => system.startsWith(question));
