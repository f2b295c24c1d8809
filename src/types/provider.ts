import type { Observable } from "rxjs";
import type { Sentence } from "./wording";
import type { Diagnostic } from "./diagnostic";
import type { JsonSchema, ModelChoice, ToolAnnotations, Usage } from "./widget";

/** A source of generations. The first five members are all that one needs; the rest are abilities that it may add. */
export interface LocalProvider {
  readonly id: string;
  readonly label: string;
  availability(): Promise<ProviderAvailability>;
  /** Downloads and loads, with progress from 0 to 1. Rejects with an `AbortError` when cancelled. */
  prepare(onProgress: OnProgress, signal?: AbortSignal): Promise<void>;
  generate(request: GenerateRequest): Promise<Generation>;

  /**
   * Whether what the visitor types stays on the device. A provider that says false, such as a site's server,
   * is used only when all those before it in the list are unavailable.
   */
  readonly onDevice?: boolean;
  /** Set, with the reason, once the provider turns out not to run here. */
  readonly broken?: string;
  /** `broken`, before it was put into English. */
  readonly brokenSentence?: Sentence;
  /** Whether the prompt fits the model's context window, with room for a reply. */
  fits?(prompt: Prompt, signal?: AbortSignal): Promise<boolean>;
  /** Loads a stored model and never downloads. Without it, `prepare` is trusted to do that for a cached model. */
  load?(onProgress: OnProgress, signal?: AbortSignal): Promise<void>;
  /** Prefills a prompt's opening ahead of the next message. `onRead` is as in a generation. */
  warm?(opening: Opening, signal: AbortSignal, onRead?: () => void): Promise<void>;
  /** No run is under way any more: whatever was kept between steps can go. */
  idle?(): void;
  models?(): readonly LocalModelChoice[];
  selectModel?(id: string): void | Promise<void>;
  removeModel?(id: string): Promise<void>;
  /** Emits when `availability()` may have changed from outside, as when another tab removes the model. */
  readonly changes$?: Observable<void>;
  readonly diagnostics$?: Observable<Diagnostic>;
  dispose?(): void;
}

/** What a download or a load is doing. */
export type Stage = "fetching" | "retrying" | "converting" | "starting";

export type OnProgress = (progress: number, stage?: Stage) => void;

export interface LocalModelChoice extends ModelChoice {
  /** The model cannot run here, and `brief` says why. */
  readonly unavailable?: boolean;
  /** `brief`, before it was put into a language. */
  readonly sentence?: Sentence;
}

/** A `sentence` is the `note` or the `reason` before it was put into English. */
export type ProviderAvailability =
  | { readonly state: "available" }
  | { readonly state: "downloading" }
  | {
      readonly state: "needs-download";
      readonly bytes?: number;
      readonly note?: string;
      readonly sentence?: Sentence;
      readonly cached?: boolean;
      /** The page died the last time that it used this cached model, so it must not be loaded unasked. */
      readonly interrupted?: boolean;
    }
  | { readonly state: "unavailable"; readonly reason: string; readonly sentence?: Sentence };

/** What a prompt holds before the message that it answers. */
export interface Opening {
  readonly system: string;
  readonly tools: readonly ProviderTool[];
  /**
   * How many of the first `tools` the site offers on every page, whatever the person asks. They and `system`
   * are the only part of a prompt that may be stored. None, when absent.
   */
  readonly lastingTools?: number;
  /** The chat so far. */
  readonly messages?: readonly ProviderMessage[];
  /** The date where the person is, as in "Friday 2027-03-05". */
  readonly today?: string;
}

export interface Prompt extends Opening {
  readonly messages: readonly ProviderMessage[];
  /** Asks for `Generation.rendered`. */
  readonly trace?: boolean;
}

export interface ProviderMessage {
  readonly role: "user" | "assistant" | "tool";
  /** An assistant's calls are written as in `Generation.text`. */
  readonly content: string;
  /** What the person typed, where that is more than the last paragraph of `content`. Notes about the page come before it. */
  readonly typed?: string;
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
  /** Says that more of the prompt has been read, which restarts the step's time limit. It is ignored once there is text. */
  readonly onRead?: () => void;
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
  /** The model was trained on the guards' yes-or-no questions, so it may be asked them about its calls. */
  readonly answersDoubts?: boolean;
}
