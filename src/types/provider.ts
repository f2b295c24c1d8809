import type { Observable } from "rxjs";
import type { Diagnostic } from "./diagnostic";
import type { JsonSchema, ModelChoice, ToolAnnotations, Usage } from "./widget";

/** An engine. The first five members are all that one needs; the rest are abilities that it may add. */
export interface LocalProvider {
  readonly id: string;
  readonly label: string;
  availability(): Promise<ProviderAvailability>;
  /** Downloads and loads, with progress from 0 to 1. Rejects with an `AbortError` when cancelled. */
  prepare(onProgress: (progress: number) => void, signal?: AbortSignal): Promise<void>;
  generate(request: GenerateRequest): Promise<Generation>;

  /** Set, with the reason, once the engine turns out not to run here. */
  readonly broken?: string;
  /** Whether the prompt fits the model's window, with room for a reply. */
  fits?(prompt: Prompt): Promise<boolean>;
  /** Loads a stored model and never downloads. Without it, `prepare` is trusted to do that for a cached model. */
  load?(onProgress: (progress: number) => void, signal?: AbortSignal): Promise<void>;
  /** Reads the opening of a prompt ahead of the first message. */
  warm?(opening: Opening, signal: AbortSignal): Promise<void>;
  /** No run is under way any more: whatever was kept between steps can go. */
  idle?(): void;
  models?(): readonly ModelChoice[];
  selectModel?(id: string): void | Promise<void>;
  removeModel?(id: string): Promise<void>;
  /** Emits when `availability()` may have changed from outside, as when another tab removes the model. */
  readonly changes$?: Observable<void>;
  readonly diagnostics$?: Observable<Diagnostic>;
  dispose?(): void;
}

export type ProviderAvailability =
  | { readonly state: "available" }
  | { readonly state: "downloading" }
  | {
      readonly state: "needs-download";
      readonly bytes?: number;
      readonly note?: string;
      readonly cached?: boolean;
    }
  | { readonly state: "unavailable"; readonly reason: string };

/** What a prompt holds before anyone has spoken. */
export interface Opening {
  readonly system: string;
  readonly tools: readonly ProviderTool[];
  /**
   * How many of the first `tools` the site offers on every page, whatever the person asks. They and `system`
   * are the only part of a prompt that may be stored. None, when absent.
   */
  readonly lastingTools?: number;
}

export interface Prompt extends Opening {
  readonly messages: readonly ProviderMessage[];
  /** The date where the person is, as in "Friday 2027-03-05". */
  readonly today?: string;
  /** Asks for `Generation.rendered`. */
  readonly trace?: boolean;
}

export interface ProviderMessage {
  readonly role: "user" | "assistant" | "tool";
  /** An assistant's calls are written as in `Generation.text`. */
  readonly content: string;
  /** The tool whose result this is. */
  readonly name?: string;
}

export interface ProviderTool {
  readonly name: string;
  readonly description: string;
  readonly parameters: JsonSchema;
  readonly annotations?: ToolAnnotations;
}

export interface GenerateRequest extends Prompt {
  readonly signal: AbortSignal;
  /** Takes each new piece of `Generation.text`. */
  readonly onToken?: (piece: string) => void;
}

export interface Generation {
  /** Prose, and any calls, each as `<tool_call>{"name":…,"arguments":{…}}</tool_call>`. */
  readonly text: string;
  /** The reply reached a limit before the model had ended it. */
  readonly truncated?: boolean;
  /** The prompt as the model read it, when `Prompt.trace` asks. */
  readonly rendered?: string;
  readonly usage?: Usage;
  readonly model?: string;
}
