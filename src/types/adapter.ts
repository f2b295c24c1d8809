import type { Observable } from "rxjs";
import type { RunOptions } from "../agent/settings";
import type { TransformersProviderOptions } from "../providers/transformers";
import type { Diagnostic } from "./diagnostic";
import type { LocalProvider } from "./provider";
import type { AdapterStatus, AgentAdapter, AgentRunRequest, AgentStreamPart, ModelChoice } from "./widget";

export interface LocalAdapterOptions
  extends
    Omit<RunOptions, "maxTools">,
    Pick<TransformersProviderOptions, "model" | "models" | "dtype" | "worker"> {
  /** Engines in order of preference. With these, `model`, `models`, `dtype` and `worker` are ignored. */
  readonly providers?: readonly LocalProvider[];
  /** The name in the switcher. "On-device" by default. */
  readonly label?: string;
}

export interface LocalAdapter extends AgentAdapter {
  readonly id: "local";
  status(): AdapterStatus;
  /** The status now, and each change of it. */
  readonly status$: Observable<AdapterStatus> & { getValue(): AdapterStatus };
  subscribe(listener: () => void): () => void;
  /** Downloads the model. Call it from a click. */
  prepare(signal?: AbortSignal): Promise<void>;
  /** Loads a stored model and reads the prompt's opening ahead of the first message. It never downloads. */
  warm(request: Pick<AgentRunRequest, "tools" | "agent">): Promise<void>;
  models(): readonly ModelChoice[];
  selectModel(id: string): Promise<void>;
  /** Deletes a stored model from the device. */
  removeModel(id: string): Promise<void>;
  /** `run` as a cold observable. Tools run without waiting for the subscriber, and unsubscribing cancels. */
  run$(request: AgentRunRequest): Observable<AgentStreamPart>;
  readonly diagnostics$: Observable<Diagnostic>;
  /** Ends all work and frees the providers, for good. */
  dispose(): void;
}
