import type { ToolOutput, ToolPart } from "../types/widget";
import { isRecord } from "./errors";
import { excerpt } from "./excerpt";
import type { Call } from "./markup";

/** The model reads some 300 characters a second, so every result is cut to this, even where more would fit. */
export const RESULT_CHARS = 1500;

/** A call that has been answered, as the model and the guards see it. */
export interface Outcome extends Call {
  /**
   * `unknown`: it may have taken effect. `taken-back`: the model wrote it wrongly, and may mend it or ask.
   * `repeated` and `unasked`: a guard held it back.
   */
  readonly state: "done" | "failed" | "cancelled" | "unknown" | "taken-back" | "repeated" | "unasked";
  readonly result: string;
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
]);

export const DECLINED = "Error [cancelled]: The call was not approved.";

/** How every failed result begins. */
const ERROR_LABEL = /^Error(:| \[)/;
export const ERROR_CODE = /^Error \[(\w+)\]:?\s*/;

function blockText(block: unknown): string {
  if (!isRecord(block)) return typeof block === "string" ? block : "";
  const { text, name, uri, mimeType } = isRecord(block.resource) ? block.resource : block;
  if (block.type === "text") return typeof text === "string" ? text : "";
  const label = [name, uri, mimeType].find((each) => typeof each === "string" && !each.startsWith("data:"));
  const note = `[${[block.type, label].join(" ").trim().slice(0, 120)}]`;
  return typeof text === "string" ? `${note} ${text}` : note;
}

function json(value: unknown): string {
  try {
    return value === undefined || value === null ? "" : JSON.stringify(value);
  } catch {
    return "[data that is not JSON]";
  }
}

/** The whole text of a result. A tool that returns a bare value, not an MCP result, is read too. */
export function resultText(output: unknown): string {
  if (typeof output === "string") return output;
  if (!isRecord(output) || !("content" in output || "structuredContent" in output)) return json(output);
  const text = [output.content].flat().map(blockText).filter(Boolean).join("\n");
  const data = json(output.structuredContent);
  // MCP asks tools to repeat their structured content as text, and once is enough.
  const repeated = !data || text.replace(/\s/g, "").includes(data.replace(/\s/g, ""));
  return repeated ? text : `${text}\n${data}`.trim();
}

/** The text of a failed result, which is never empty. */
export const errorText = (output?: ToolOutput): string => resultText(output) || "The tool failed.";

function errorOf({ state, output, error }: ToolPart): string | undefined {
  if (state === "done" && !output?.isError) return undefined;
  if (state === "done" || state === "error") return error || errorText(output);
  if (state === "running") return "Error [unknown]: The call was interrupted, and may have taken effect.";
  return error?.startsWith("Error [cancelled]") ? error : DECLINED;
}

/** Reads live calls and those of the history alike, so that a result never changes under the model's cache. */
export function outcomeOf(part: ToolPart, request: string): Outcome {
  const call = { name: part.name, arguments: isRecord(part.input) ? part.input : {} };
  const error = errorOf(part);
  if (error === undefined) {
    return {
      ...call,
      state: "done",
      result: excerpt(resultText(part.output), request, RESULT_CHARS) || "OK",
    };
  }
  const state = STATE_BY_CODE.get(ERROR_CODE.exec(error)?.[1]) ?? "failed";
  const labelled = ERROR_LABEL.test(error) ? error : `Error: ${error}`;
  return { ...call, state, result: excerpt(labelled, request, RESULT_CHARS) };
}
