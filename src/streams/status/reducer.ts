import type { Observable } from "rxjs";
import type { Sentence } from "../../shared/wording";
import type { AdapterStatus } from "../../types/widget";
import { unavailable } from "../../shared/availability";
import { alike, isCached, type Found } from "./detection";
import type { ProviderPort, Progress } from "../provider-port";

/** A download or a load from disk. */
export interface Transfer extends Progress {
  readonly state: "downloading" | "loading";
  /** Subscribing joins it. */
  readonly done$: Observable<never>;
}

export interface State {
  readonly found?: Found;
  /** The engine whose models are on offer. */
  readonly picker?: ProviderPort;
  /** Stands for the detection under way. A new one replaces it. */
  readonly detecting?: symbol;
  readonly transfer?: Transfer;
  readonly error?: Sentence;
  readonly replies: number;
  /** Model switches and removals under way. */
  readonly changes: number;
}

export type Event =
  | { type: "detect" | "cancelled" | "dispose" }
  | { type: "detected"; found: Found }
  | { type: "progress"; transfer: Transfer }
  | { type: "transferred"; engine: ProviderPort }
  | { type: "failed"; error?: Sentence }
  | { type: "reply" | "change"; by: 1 | -1 };

export const INITIAL: State = { replies: 0, changes: 0 };
const DISPOSED = unavailable({ code: "status.disposed" });

export function reduce(state: State, event: Event): State {
  switch (event.type) {
    case "detect":
      return { ...state, detecting: Symbol() };
    case "detected": {
      const { found } = event;
      // An error stands until there is something else to offer.
      const error = alike(state.found, found) ? state.error : undefined;
      return { ...state, found, error, picker: found.picker ?? found.engine, detecting: undefined };
    }
    case "progress":
      return { ...state, transfer: event.transfer };
    case "transferred": {
      // A detection still under way asked too early, and would bring back the download card.
      const found = { engine: event.engine, availability: { state: "available" } } as const;
      return { ...reduce(state, { type: "detected", found }), transfer: undefined, error: undefined };
    }
    case "cancelled":
      // The provider may have kept a part, which changes the size on the card.
      return { ...state, transfer: undefined, detecting: Symbol() };
    case "failed":
      return { ...state, transfer: undefined, detecting: undefined, error: event.error };
    case "reply":
      return { ...state, replies: state.replies + event.by };
    case "change":
      return { ...state, changes: state.changes + event.by, error: undefined };
    case "dispose":
      return { ...INITIAL, found: { availability: DISPOSED } };
  }
}

export const isDisposed = ({ found }: State): boolean => found?.availability === DISPOSED;

/** The `state` of the status. */
export function phaseOf({ found, transfer, error, changes }: State): AdapterStatus["state"] {
  if (transfer) return transfer.state;
  if (!found || changes > 0) return "loading";
  if (error) return "error";
  const { state } = found.availability;
  if (state === "available" || isCached(found)) return "ready";
  return state === "unavailable" ? state : "needs-download";
}
