import { excerpt } from "./excerpt";
import { callsOf, type Turn } from "./history";
import { proseOf, type Reading } from "./reader";
import { ERROR_CODE, type Outcome } from "./results";

const QUOTED_CHARS = 400;

const quote = ({ result }: Outcome, { typed }: Turn): string =>
  excerpt(result.replace(ERROR_CODE, "").replace(/^Error: /, ""), typed, QUOTED_CHARS);

function report(call: Outcome, turn: Turn): string {
  switch (call.state) {
    case "done":
    case "repeated":
      return `I ran ${call.name}.`;
    case "failed":
      return `I couldn't run ${call.name}: ${quote(call, turn)}`;
    case "taken-back":
      return `I didn't run ${call.name}, because a detail is missing or wrong. Please tell me more.`;
    case "cancelled":
      return `I didn't run ${call.name}: ${quote(call, turn)}`;
    case "unknown":
      return `I can't tell whether ${call.name} worked: ${quote(call, turn)}`;
    case "unasked":
      return `I didn't run ${call.name}, because the page suggested it and you didn't. Tell me if you want it.`;
  }
}

/** The reply for a turn whose latest calls went wrong. A small model would often claim success. */
export function failureReply(turn: Turn): string | undefined {
  const calls = turn.steps.at(-1)?.calls ?? [];
  if (calls.every(({ state }) => state === "done" || state === "repeated")) return undefined;
  return proseOf([...new Set(calls.map((call) => report(call, turn)))].join("\n"));
}

/** The question marks of every script that has one. Greek's is a semicolon's twin, so it counts only after Greek. */
const QUESTION = /(?:[?？؟՞፧]|\p{sc=Grek}[;\u037e])\P{L}*$/u;

/**
 * What the model asked, where all that went wrong is that its calls were taken back. Its statements are left out,
 * since one of them may claim that the call ran.
 */
export function questionAfterTakingBack(text: string, turn: Turn): string | undefined {
  const calls = turn.steps.at(-1)?.calls ?? [];
  if (!calls.every(({ state }) => state === "done" || state === "taken-back")) return undefined;
  const sentences = new Intl.Segmenter(undefined, { granularity: "sentence" }).segment(text);
  const questions = Array.from(sentences, ({ segment }) => segment).filter((each) => QUESTION.test(each));
  return questions.join("").trim() || undefined;
}

/** What to add to a reply without calls, so that it neither ends in silence nor promises a call that never ran. */
export function closingWords({ text, garbled }: Reading, turn: Turn): string {
  if (garbled)
    return `${text && "\n\n"}I couldn't work out how to do that. Please try saying it another way.`;
  if (text) return "";
  const last = callsOf(turn).findLast(({ state }) => state === "done");
  if (last) return proseOf(`I ran ${last.name}: ${quote(last, turn)}`);
  return "I have no answer to that. Please try saying it another way.";
}

export const outOfStepsReply = (turn: Turn): string =>
  failureReply(turn) ?? "I ran out of steps, so this may not be finished.";
