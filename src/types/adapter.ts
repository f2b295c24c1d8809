import type { Observable } from "rxjs";
import type { RunOptions, TransformersProviderOptions } from "./options";
import type { Wording } from "./wording";
import type { Diagnostic } from "./diagnostic";
import type { LocalModelChoice, LocalProvider } from "./provider";
import type { LocalStatus } from "./status";
import type { AgentAdapter, AgentRunRequest, AgentStreamPart } from "./widget";

export type * from "./status";

export interface LocalAdapterOptions
  extends
    Omit<RunOptions, "maxTools" | "today">,
    Pick<TransformersProviderOptions, "model" | "models" | "dtype" | "worker"> {
  /** Providers in order of preference. With these, `model`, `models`, `dtype` and `worker` are ignored. */
  readonly providers?: readonly LocalProvider[];
  /** The name in the switcher. By default "On-device", or the label of a provider in use that is not on the device. */
  readonly label?: string;
}

/** What one run may have in place of the adapter's options. */
export type RunOverrides = Pick<RunOptions, "wording" | "onTrace">;

/** `messages` is the chat so far, such as one that was restored. */
export type WarmRequest = Pick<AgentRunRequest, "tools" | "agent"> &
  Partial<Pick<AgentRunRequest, "messages">>;

export interface LocalAdapter extends AgentAdapter {
  readonly id: "local";
  status(): LocalStatus;
  /** The status now, and each change of it. */
  readonly status$: Observable<LocalStatus> & { getValue(): LocalStatus };
  subscribe(listener: () => void): () => void;
  /** Downloads the model. Call it from a click. */
  prepare(signal?: AbortSignal): Promise<void>;
  /** Loads a stored model and prefills the prompt's prefix ahead of the next message. It never downloads. */
  warm(request: WarmRequest): Promise<void>;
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
