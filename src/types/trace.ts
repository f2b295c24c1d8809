import type { Prompt } from "./provider";
import type { ToolCall, Usage } from "./widget";

/** One thing that a run did, for a site's developer. Unlike a `Diagnostic`, it holds the visitor's text and results. */
export type TraceEvent = GenerationTrace | CallTrace;

export interface GenerationTrace {
  readonly type: "generation";
  /** Counts from 1 in each run, as in `step-start`. */
  readonly step: number;
  /** The checks' side questions are `numbers`, on those that the person wrote in words, and `doubt`, on whether they asked for a call. */
  readonly purpose: "step" | "numbers" | "doubt";
  /** The provider's id. */
  readonly provider: string;
  readonly prompt: Prompt;
  /** The prompt as the model read it, from a provider that can tell. */
  readonly rendered?: string;
  /** All that the model wrote, whether or not the visitor was shown it. */
  readonly output: string;
  readonly error?: string;
  readonly usage?: Usage;
  readonly firstTokenMs?: number;
  readonly ms: number;
}

export interface CallTrace extends ToolCall {
  readonly type: "call";
  readonly step: number;
  /** `refused`: a check answered in the tool's place. */
  readonly outcome: "done" | "failed" | "refused";
  /** What the model reads of the result, the error or the refusal. */
  readonly result: string;
  /** Includes the checks, and any wait for approval. */
  readonly ms: number;
}
