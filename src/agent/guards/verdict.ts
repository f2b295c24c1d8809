import type { Prompt } from "../../types/provider";
import type { Call } from "../markup";
import type { Listing } from "../tools";
import { doubtsAbout } from "./doubts";
import type { Context } from "./evidence";
import { numbersPrompt, readNumbers, recentWords } from "./figures";
import { refusal, wordsToRead } from "./refusal";

/** What the guards make of a call, with the answers that the model has given so far. */
export interface Verdict {
  /** Answers the call in place of its tool. Without one, the call may run. */
  readonly error?: string;
  /** A side question for the model, whose answer may lift the error. */
  readonly question?: { readonly purpose: "numbers" | "doubt"; readonly prompt: Prompt };
}

/** The model as a witness, for what no code can read in every language. */
export interface Witness {
  answerTo(question: Prompt): string | undefined;
  readonly answersDoubts?: boolean;
}

export function verdictOn(call: Call, listing: Listing, context: Context, witness: Witness): Verdict {
  const isOpen = (question: Prompt) => witness.answerTo(question) === undefined;
  const inWords = recentWords(context.conversation).flatMap((text) =>
    readNumbers(witness.answerTo(numbersPrompt(text)) ?? ""),
  );
  const error = refusal(call, listing, context, inWords);
  if (error) {
    const prompt = wordsToRead(error, call, listing, context, inWords).map(numbersPrompt).find(isOpen);
    return { error, question: prompt && { purpose: "numbers", prompt } };
  }
  const tool = listing.get(call.name);
  for (const { question, error } of tool && witness.answersDoubts ? doubtsAbout(call, tool, context) : []) {
    if (isOpen(question)) return { error, question: { purpose: "doubt", prompt: question } };
    if (witness.answerTo(question)?.trim() === "no") return { error };
  }
  return {};
}
