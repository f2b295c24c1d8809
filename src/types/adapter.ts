import type { Observable } from "rxjs";
import type { RunOptions } from "../agent/settings";
import type { TransformersProviderOptions } from "../providers/transformers";
import type { Sentence, SentenceCode, Wording } from "../shared/wording";
import type { Diagnostic } from "./diagnostic";
import type { LocalModelChoice, LocalProvider, Stage } from "./provider";
import type { AdapterStatus, AgentAdapter, AgentRunRequest, AgentStreamPart } from "./widget";

export interface LocalAdapterOptions
  extends
    Omit<RunOptions, "maxTools">,
    Pick<TransformersProviderOptions, "model" | "models" | "dtype" | "worker"> {
  /** Engines in order of preference. With these, `model`, `models`, `dtype` and `worker` are ignored. */
  readonly providers?: readonly LocalProvider[];
  /** The name in the switcher. By default "On-device", or the label of a provider in use that is not on the device. */
  readonly label?: string;
}

/** Why one provider cannot run. */
export interface Refusal {
  /** The provider's id. */
  readonly provider: string;
  readonly label: string;
  readonly reason: string;
  /** Absent when the provider gave only a text. */
  readonly code?: SentenceCode;
  readonly sentence?: Sentence;
}

/** The widget's status, and what else a view can show. */
export type LocalStatus = AdapterStatus & {
  /** The provider that answers, or would after a download. */
  readonly provider?: Pick<LocalProvider, "id" | "label" | "onDevice">;
  /** The `reason`, `note` or `error`, before it was put into a language. */
  readonly sentence?: Sentence;
  readonly note?: string;
  /** While `unavailable`: each provider's reason, in their order. The last is usually the one to show. */
  readonly reasons?: readonly Refusal[];
  /** While `downloading` or `loading`. `note` puts it into words. */
  readonly stage?: Stage;
  /** While `ready`: the page died the last time that it used the model, so `warm` does not load it. */
  readonly interrupted?: boolean;
};

/** What one run may have in place of the adapter's options. */
export type RunOverrides = Pick<RunOptions, "wording" | "onTrace">;

export interface LocalAdapter extends AgentAdapter {
  readonly id: "local";
  status(): LocalStatus;
  /** The status now, and each change of it. */
  readonly status$: Observable<LocalStatus> & { getValue(): LocalStatus };
  subscribe(listener: () => void): () => void;
  /** Downloads the model. Call it from a click. */
  prepare(signal?: AbortSignal): Promise<void>;
  /** Loads a stored model and reads the prompt's opening ahead of the first message. It never downloads. */
  warm(request: Pick<AgentRunRequest, "tools" | "agent">): Promise<void>;
  /** The `wording` option as it is now, for a chat that words sentences of its own. */
  wording(): Wording | undefined;
  models(): readonly LocalModelChoice[];
  selectModel(id: string): Promise<void>;
  /** Deletes a stored model from the device. */
  removeModel(id: string): Promise<void>;
  /** `run` as a cold observable. Tools run without waiting for the subscriber, and unsubscribing cancels. */
  run$(request: AgentRunRequest, overrides?: RunOverrides): Observable<AgentStreamPart>;
  readonly diagnostics$: Observable<Diagnostic>;
  /** Ends all work and frees the providers, for good. */
  dispose(): void;
}
