import {
  errorCodeOf,
  errorWithCode,
  withErrorLabel,
  withoutErrorCode,
  type ErrorCode,
} from "../../shared/error-text";
import type { ToolOutput, ToolPart } from "../../types/widget";
import { isRecord, messageOf, NotRun } from "../../shared/errors";
import { excerpt } from "../text/excerpt";
import { isForVisitor, resultText } from "./result-text";
import type { Call } from "../../shared/call-syntax";
import { toOutput } from "./tool-output";

/** Prefill runs at some 300 characters a second, so every result is cut to this, even where more would fit. */
export const RESULT_CHARS = 1500;

/** A call that has been answered, as the model and the guards see it. */
export interface Outcome extends Call {
  /**
   * `unknown`: it may have taken effect. `taken-back`: the model wrote it wrongly, and may mend it or ask.
   * `repeated` and `unasked`: a guard held it back.
   */
  readonly state: "done" | "failed" | "cancelled" | "unknown" | "taken-back" | "repeated" | "unasked";
  readonly result: string;
  /** The part of `result` that a visitor may read, where some of it is meant for the model alone. */
  readonly quotable?: string;
}

/** An error's code is all that survives in the history, so the state is read back from it. */
const STATE_BY_CODE = new Map<string | undefined, Outcome["state"]>([
  ["cancelled", "cancelled"],
  ["unknown", "unknown"],
  ["timeout", "unknown"],
  ["unknown_tool", "taken-back"],
  ["invalid_input", "taken-back"],
  ["unseen", "taken-back"],
  ["repeated", "repeated"],
  ["unasked", "unasked"],
] satisfies [ErrorCode, Outcome["state"]][]);

export const DECLINED = errorWithCode("cancelled", "The call was not approved.");
const INTERRUPTED = errorWithCode("unknown", "The call was interrupted, and may have taken effect.");
const UNEXPLAINED = "The tool failed.";
/** Errors that the library writes for the model, where the page said nothing. */
export const OWN_ERRORS = [INTERRUPTED, UNEXPLAINED, messageOf("")];
/** What the model reads of a call that succeeded and returned nothing. */
export const NO_RESULT = "OK";

/** The text of a failed result, which is never empty. What is for the model alone follows as data, which no visitor is shown. */
export function errorText(returned?: ToolOutput): string {
  const output = toOutput(returned);
  const shown = resultText({ ...output, content: output.content.filter(isForVisitor) });
  const note = resultText({ content: output.content.filter((block) => !isForVisitor(block)) });
  return [shown, note && JSON.stringify({ note })].filter(Boolean).join("\n") || UNEXPLAINED;
}

export const stateOfError = (error: string): Outcome["state"] =>
  STATE_BY_CODE.get(errorCodeOf(error)) ?? "failed";

/** A tool that throws may have got halfway, so no code in its message may let the call be tried again. */
export function thrownText(cause: unknown): string {
  const message = messageOf(cause);
  const isFinal = ["cancelled", "unknown"].includes(stateOfError(message));
  return isFinal || cause instanceof NotRun ? message : errorWithCode("unknown", withoutErrorCode(message));
}

function errorOf({ state, input, output, error }: ToolPart): string | undefined {
  if (state === "done" && !toOutput(output, undefined, input).isError) return undefined;
  if (state === "done" || state === "error") return error || errorText(output);
  if (state === "running") return INTERRUPTED;
  return error && errorCodeOf(error) === "cancelled" ? error : DECLINED;
}

/** Reads live calls and those of the history alike, so that a result never changes under the model's cache. */
export function outcomeOf(part: ToolPart, request: string): Outcome {
  const call = { name: part.name, arguments: isRecord(part.input) ? part.input : {} };
  const error = errorOf(part);
  if (error === undefined) {
    const read = (output: unknown) => excerpt(resultText(output), request, RESULT_CHARS);
    const output = toOutput(part.output);
    const content = output.content.filter(isForVisitor);
    return {
      ...call,
      state: "done",
      result: read(output) || NO_RESULT,
      ...(content.length < output.content.length && { quotable: read({ content }) }),
    };
  }
  return {
    ...call,
    state: stateOfError(error),
    result: excerpt(withErrorLabel(error), request, RESULT_CHARS),
  };
}
