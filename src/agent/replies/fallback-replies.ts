import { errorCodeOf } from "../../shared/error-text";
import type { Sentence } from "../../shared/wording";
import { followsProse, openFailuresOf, type OpenFailures, type KnownTools } from "./unresolved-failures";
import { excerpt } from "../text/excerpt";
import { callsOf, type Turn } from "../conversation";
import { labelOf, withLabels } from "../tools/label";
import { pageMessage } from "../results/page-message";
import { proseOf, type ParsedOutput } from "./output-parser";
import { NO_RESULT, type Outcome } from "../results/outcome";
import { isRisky } from "../tools/risk";
import { isQuestion, sentencesOf } from "../text/sentences";

const QUOTED_CHARS = 400;

/** The lines of a reply: the model's own words, and the library's. */
export type Lines = readonly (string | Sentence)[];

/** The page's own message, with each tool that it names called by its title. */
function quote(said: string | undefined, { typed }: Turn, tools: KnownTools): string {
  const message = withLabels(said === NO_RESULT ? "" : (said ?? ""), (name) => tools.get(name));
  // An excerpt's "[Cut: …]" note is written for the model.
  return proseOf(excerpt(message, typed, QUOTED_CHARS).replace(/\n\[Cut: .*$/, " …"));
}

function report({ state, name, result }: Outcome, tools: KnownTools, message: string): Sentence {
  if (errorCodeOf(result) === "unknown_tool") return { code: "run.no-such-tool" };
  const tool = proseOf(labelOf(tools.get(name) ?? { name }));
  if (state === "cancelled") return { code: "run.declined", values: { tool } };
  if (state === "repeated") return { code: "run.not-repeated", values: { tool } };
  if (state === "taken-back" || state === "unasked") return { code: `run.${state}`, values: { tool } };
  return { code: message ? `run.${state}-with` : `run.${state}`, values: { tool, message } };
}

/** A sentence for each open failure. If they replace the model's `whole` reply, each change that was made gets one too. */
function reports({ open, garbled }: OpenFailures, turn: Turn, tools: KnownTools, whole: boolean): Sentence[] {
  const isToldAsDone = (call: Outcome) => whole && call.state === "done" && isRisky(tools.get(call.name));
  // A result that led to an unasked call may hold planted text, which must not come out in the assistant's voice.
  const mayQuote = !open.some(({ state }) => state === "unasked");
  const sentences = callsOf(turn)
    .filter((call) => open.includes(call) || isToldAsDone(call))
    .map((call) =>
      report(call, tools, mayQuote ? quote(pageMessage(call.quotable ?? call.result), turn, tools) : ""),
    );
  return garbled ? [...sentences, { code: "run.partly-garbled" }] : sentences;
}

const questionsIn = (text: string): string => sentencesOf(text).filter(isQuestion).join("").trim();

/** Whether the model's prose may be shown as it comes. */
export const mayStream = ({ treatment }: OpenFailures): boolean =>
  treatment === "shown" || treatment === "noted";

/**
 * What a reply without calls ends with, after any prose that was streamed. It never ends in silence, in the middle of
 * a sentence with no sign, or with a claim that the turn's calls do not bear out.
 */
export function closingLines(
  reply: ParsedOutput & { truncated?: boolean },
  turn: Turn,
  tools: KnownTools,
): Lines {
  const { text, garbled, truncated } = reply;
  const failures = openFailuresOf(turn, tools);
  const { treatment } = failures;
  const questions = treatment === "questions" || treatment === "if-asking" ? questionsIn(text) : "";
  if (questions && treatment === "questions") {
    // The reply's statements are left out, since one may claim that the call ran. Its question is enough to explain a
    // call with wrong input, unless prose before that call has to be corrected.
    const open = failures.open.filter((call) => call.state !== "taken-back" || followsProse(call, turn));
    return [...reports({ ...failures, open }, turn, tools, open.length > 0), questions];
  }
  const isShown = text !== "" && (mayStream(failures) || questions !== "");
  const lines = [...(questions ? [text] : []), ...reports(failures, turn, tools, !isShown)];
  const lastDone = callsOf(turn).findLast(({ state }) => state === "done");
  if (garbled) return [...lines, { code: lastDone ? "run.partly-garbled" : "run.garbled" }];
  if (isShown) return truncated ? [...lines, { code: "run.cut-off" }] : lines;
  if (lines.length > 0) return lines;
  if (!lastDone) return [{ code: "run.no-answer" }];
  const said = lastDone.quotable ?? lastDone.result;
  return [report(lastDone, tools, quote(pageMessage(said) ?? said, turn, tools))];
}

/** For a run that ends with no reply: what became of the calls that followed prose, which may have claimed success. */
export function correctionLines(turn: Turn, tools: KnownTools): Lines {
  const failures = openFailuresOf(turn, tools);
  const open = failures.open.filter((call) => followsProse(call, turn));
  // A call that is not reported here may still be an unasked one, which bars quoting any result.
  const unasked = failures.open.filter(({ state }) => state === "unasked" && open.length > 0);
  return reports({ ...failures, open: [...open, ...unasked], garbled: false }, turn, tools, false);
}

export function outOfStepsLines(turn: Turn, tools: KnownTools): Lines {
  const failures = openFailuresOf(turn, tools);
  const lines = failures.treatment === "shown" ? [] : reports(failures, turn, tools, true);
  return [...lines, { code: "run.out-of-steps" }];
}
