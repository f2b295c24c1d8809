import { callsOf, type Conversation } from "../conversation";
import type { Call } from "../../shared/call-syntax";
import type { Outcome } from "../results/outcome";
import { leaves } from "./argument-values";

/** What a call is judged against. */
export interface GuardContext {
  /** The system prompt, with the site's instructions. */
  readonly system: string;
  readonly today: string;
  readonly conversation: Conversation;
  /** Whether the model that wrote the call was trained on the questions in doubts.ts. */
  readonly answersDoubts?: boolean;
  /** All the calls of the step that it is in. */
  readonly plan?: readonly Call[];
}

/** An error often repeats the arguments that it refuses, which must not make them known. */
function shownBy({ state, result, arguments: values }: Outcome): string[] {
  if (state === "done") return [result];
  if (state !== "failed") return [];
  const echoes = new Set(leaves("", values).map(({ value }) => String(value)));
  return [result.replace(/[^\s"'“”‘’,;:()]*[^\s"'“”‘’,;:().?!]/g, (word) => (echoes.has(word) ? "" : word))];
}

/** Where a value may come from: what the person typed, and what the site showed or the person has since replied to. */
export function evidenceOf({ system, conversation: { past, current } }: GuardContext) {
  const turns = [...past, current];
  return {
    said: turns.map(({ typed }) => typed),
    seen: [
      system,
      ...turns.map(({ content }) => content),
      ...turns.flatMap(callsOf).flatMap(shownBy),
      ...past.flatMap(({ steps }) => steps.map(({ text }) => text)),
    ],
  };
}
