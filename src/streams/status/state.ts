import type { WordedError } from "../../shared/wording";
import type { Sentence } from "../../types/wording";
import type { ProviderPort, Progress } from "../provider-port";
import type { Detected } from "./detection";

export interface StatusState {
  /** Counts detections and preparations. Each is a job, and is known by its number. */
  readonly jobs: number;
  /** The job of the detection under way. */
  readonly detecting?: number;
  readonly detected?: Detected;
  readonly preparation?: Preparation;
  /** Why the last preparation failed, until there is something else to offer. */
  readonly error?: Sentence;
  /** A provider is switching or removing a model. */
  readonly changing?: boolean;
  readonly disposed?: boolean;
  /** In the order of their arrival. */
  readonly callers: readonly Caller[];
}

/** A download, or the load of a stored model. It lasts for as long as a caller waits for it. */
export interface Preparation extends Progress {
  readonly job: number;
  readonly port: ProviderPort;
  readonly kind: "downloading" | "loading";
  /** What detection had found once the files were all there, and the model was starting. */
  readonly detectedAtEnd?: Detected;
  /** Kept here while a detection looks for the failure's cause. */
  readonly failure?: Failure;
}

export interface Failure {
  readonly error: WordedError;
  /** The provider, if the failure has left it broken. */
  readonly broken?: ProviderPort;
}

/** Someone who needs something of the model. `failure` is that of the last preparation that they waited for. */
export interface Caller {
  readonly id: number;
  /** A `reply` lasts for a whole run, and a `step` until the run has a provider for its next generation. */
  readonly kind: "reply" | "step" | "warm" | "prepare" | "change" | "detect";
  readonly action: Action;
  readonly failure?: Failure;
}

/** What a caller does next. `wait` is for other work to end, and `await-model` for a preparation. The rest are final. */
export type Action = "wait" | "await-model" | "proceed" | "refuse" | "cancel";

export type JobEvent =
  | { type: "detected"; detected: Detected }
  | ({ type: "progress" } & Progress)
  | { type: "prepared" }
  | { type: "failed"; failure: Failure };

export type StatusEvent =
  | { type: "start" | "detect" | "changing" | "dispose" }
  | { type: "join"; id: number; kind: Caller["kind"] }
  | { type: "leave"; id: number }
  | (JobEvent & { job: number });

export const INITIAL: StatusState = { jobs: 0, callers: [] };
