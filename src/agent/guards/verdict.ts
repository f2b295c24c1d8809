import type { Prompt } from "../../types/provider";
import type { Call } from "../../shared/call-syntax";
import type { ToolSet } from "../tools/tool-set";
import { doubtsAbout } from "./doubts";
import type { GuardContext } from "./evidence";
import { numbersPrompt, readNumbers, recentWords } from "./figures";
import { refusal, wordsToRead } from "./call-checks";

/** What the guards make of a call, with the answers that the model has given so far. */
export interface Verdict {
  /** Answers the call in place of its tool. Without one, the call may run. */
  readonly error?: string;
  /** A side question for the model, whose answer may lift the error. */
  readonly question?: { readonly purpose: "numbers" | "doubt"; readonly prompt: Prompt };
}

/** The model's answer to a side question, if it has been asked. */
export type AnswerTo = (question: Prompt) => string | undefined;

export function verdictOn(call: Call, toolSet: ToolSet, context: GuardContext, answerTo: AnswerTo): Verdict {
  const isOpen = (question: Prompt) => answerTo(question) === undefined;
  const inWords = recentWords(context.conversation).flatMap((text) =>
    readNumbers(answerTo(numbersPrompt(text)) ?? ""),
  );
  const error = refusal(call, toolSet, context, inWords);
  if (error) {
    const prompt = wordsToRead(error, call, toolSet, context, inWords).map(numbersPrompt).find(isOpen);
    return { error, question: prompt && { purpose: "numbers", prompt } };
  }
  for (const { question, error } of context.answersDoubts ? doubtsAbout(call, toolSet, context) : []) {
    if (isOpen(question)) return { error, question: { purpose: "doubt", prompt: question } };
    if (answerTo(question)?.trim() === "no") return { error };
  }
  return {};
}
