import { WordedError, type Sentence } from "../shared/wording";
import type { Device, Diagnostic, Dtype } from "../types/diagnostic";
import type { Generation, Opening, Prompt, Stage } from "../types/provider";

/** Which model to run, and how. Commands carry it, so the worker holds nothing that the page must track. */
export interface Setup {
  /** A hub id, or a folder's absolute URL. */
  readonly source: string;
  /** The hub commit to download. */
  readonly pin?: string;
  readonly device: Device;
  readonly dtype: Dtype;
  /** The model is a converted one, which has 8-bit weights whatever `dtype` is. */
  readonly converted: boolean;
  readonly rewrite: boolean;
  readonly maxInputTokens?: number;
  /** The absolute URL of a folder that holds the runtime's binaries. */
  readonly runtimeUrl?: string;
}

export const storedDtype = ({ dtype, converted }: Setup) => (converted ? "q8" : dtype);

export interface Download {
  readonly type: "download";
  readonly setup: Setup;
  /** The largest model that the device can run, for one whose size only the download learns. */
  readonly maxBytes: number;
  /** The stored files did not load, so they are fetched again unless a hash verifies them. */
  readonly afresh: boolean;
}

export type Command =
  | Download
  | { readonly type: "load"; readonly setup: Setup }
  | { readonly type: "fits"; readonly setup: Setup; readonly prompt: Prompt }
  | { readonly type: "warm"; readonly setup: Setup; readonly prefix: Opening }
  | { readonly type: "generate"; readonly setup: Setup; readonly prompt: Prompt }
  | { readonly type: "unload" };

export interface Results {
  download: undefined;
  load: undefined;
  fits: boolean;
  warm: undefined;
  generate: Generation;
  unload: undefined;
}

export type PageMessage = { readonly id: string } & (Command | { readonly type: "cancel" });

export type Update =
  | { readonly type: "progress"; readonly progress: number; readonly stage?: Stage }
  | { readonly type: "read" }
  | { readonly type: "token"; readonly piece: string }
  | { readonly type: "diagnostic"; readonly diagnostic: Diagnostic };

/** How the work on one command hears of a cancel, and reports to the page. */
export interface WorkerJob {
  readonly signal: AbortSignal;
  readonly report: (update: Update) => void;
}

export interface Done<Result = unknown> {
  readonly type: "done";
  readonly result: Result;
}

/**
 * Why a worker is of no further use: its script or the runtime's did not load, the rewritten graph did not
 * start, stored files were damaged and have been deleted, they are intact and yet no model that runs, memory ran
 * out while loading, or the engine failed in some other way while loading or while running.
 */
export type Fault = "start" | "rewrite" | "damage" | "unusable" | "memory" | "load" | "run";

export interface Failed {
  readonly type: "failed";
  readonly name: string;
  readonly sentence: Sentence;
  readonly fault?: Fault;
}

/** Every command gets any number of updates, then one `done` or `failed`, even when it was cancelled. */
export type WorkerMessage = { readonly id: string } & (Update | Done | Failed);

/** An error after which only a new worker can go on. */
export class WorkerError extends WordedError {
  override name = "WorkerError";

  constructor(
    readonly fault: Fault,
    sentence: Sentence,
  ) {
    super(sentence);
  }
}

/** A fault that only a developer can act on. */
export const technical = (detail: string): Sentence => ({ code: "model.failed", values: { detail } });
