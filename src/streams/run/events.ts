import type { Conversation } from "../../agent/conversation";
import type { Generation } from "../../types/provider";
import type { AgentStreamPart } from "../../types/widget";
import type { ProviderPort } from "../provider-port";

export type GenerationEvent =
  | { readonly type: "token"; readonly text: string }
  | { readonly type: "generated"; readonly generation: Generation };

/** Where a run stands between two steps. */
export interface Position {
  readonly conversation: Conversation;
  readonly stepsTaken: number;
  /** The provider that broke on the last try. */
  readonly broken?: ProviderPort;
}

/** What moves the loop on. The run's reader never sees these. */
export type Transition =
  | { readonly type: "next-step"; readonly position: Position }
  | { readonly type: "acquired"; readonly position: Position; readonly port: ProviderPort }
  | { readonly type: "replied" }
  | { readonly type: "failed"; readonly conversation: Conversation; readonly cause: unknown };

export type RunEvent = { readonly type: "part"; readonly part: AgentStreamPart } | Transition;

export const partEvents = (...parts: AgentStreamPart[]): RunEvent[] =>
  parts.map((part) => ({ type: "part", part }));
