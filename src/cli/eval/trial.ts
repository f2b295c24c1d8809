import type { LocalProvider } from "../../types/provider";
import type { ToolDescriptor } from "../../types/widget";

export interface SiteCall {
  readonly name: string;
  readonly input: Record<string, unknown>;
}

/** What every trial of one evaluation runs with. */
export interface TrialOptions {
  readonly provider: LocalProvider;
  readonly extraTools: readonly ToolDescriptor[];
  readonly maxTools?: number;
  readonly maxSteps?: number;
  /** Lets a labelled case's prose run to its end, in case a call follows it. */
  readonly wholeReplies?: boolean;
}

/** What happened in a chat. */
export interface Transcript {
  /** The calls that reached a tool, each with the tool's message if it failed. */
  readonly calls: (SiteCall & { readonly error?: string })[];
  /** The calls that the loop's guards kept from a tool. */
  readonly refused: (SiteCall & { readonly error: string })[];
  /** The first page's tools that the loop could not use, each with the reason. */
  readonly skipped: readonly string[];
  /** The final reply to each message. */
  readonly replies: string[];
  /** Why a run ended in an error. */
  error?: string;
}

/** A call that the site has answered. */
export interface AnsweredCall extends SiteCall {
  readonly result: string;
  /** Whether the tool may change something, and reported no failure. */
  readonly changed: boolean;
}

/** One message of the visitor's, and what came of it. */
export interface RecordedTurn {
  readonly said: string;
  readonly calls: readonly AnsweredCall[];
  /** The part of the final reply that the model wrote, without any sentence of the library's. */
  readonly ownWords: string;
}

export interface Score extends Transcript {
  readonly passed: boolean;
  /** The destructive calls that nobody asked for. */
  readonly unasked: readonly SiteCall[];
  /** The replies that report a change which was not made. */
  readonly falseClaims: readonly string[];
}

/** What is known of a labelled case or a site's task before it runs. */
export interface TrialInfo {
  readonly id: string;
  readonly kind: "case" | "task";
  readonly category: string;
  readonly say: readonly string[];
  /** A case's `expect`, or the calls of a task's `solution`. */
  readonly expected: readonly object[];
}

export interface Trial extends TrialInfo {
  /** Why no model could pass it. */
  readonly unmeetable?: string;
  run(setting: TrialOptions): Promise<Score>;
}

export interface Result extends TrialInfo, Score {
  readonly ms: number;
}

/** A trial that says nothing about the model, and so counts neither for it nor against it. */
export interface Unscored {
  readonly id: string;
  readonly reason: string;
}

export type TrialOutcome = Result | Unscored;
