import type { Observable } from "rxjs";
import type { AdapterStatus } from "../types/widget";
import { alike, type Found } from "./detection";
import type { Engine } from "./engine";

/** A download or a load from disk. */
export interface Transfer {
  readonly state: "downloading" | "loading";
  readonly progress: number;
  /** Subscribing joins it. */
  readonly done$: Observable<never>;
}

export interface State {
  readonly found?: Found;
  /** The last engine found. It outlives `unavailable`, so that the picker can lead away from a model too large. */
  readonly picker?: Engine;
  /** Stands for the detection under way. A new one replaces it. */
  readonly detecting?: symbol;
  readonly transfer?: Transfer;
  readonly error?: string;
  readonly replies: number;
  /** Model switches and removals under way. */
  readonly changes: number;
}

export type Event =
  | { type: "detect" | "cancelled" | "dispose" }
  | { type: "detected"; found: Found }
  | { type: "progress"; transfer: Transfer }
  | { type: "transferred"; engine: Engine }
  | { type: "failed"; error?: string }
  | { type: "reply" | "change"; by: 1 | -1 };

export const INITIAL: State = { replies: 0, changes: 0 };
export const DISPOSED = { state: "unavailable", reason: "The on-device assistant was disposed." } as const;

export function reduce(state: State, event: Event): State {
  switch (event.type) {
    case "detect":
      return { ...state, detecting: Symbol() };
    case "detected": {
      const { found } = event;
      // An error stands until there is something else to offer.
      const error = alike(state.found, found) ? state.error : undefined;
      return { ...state, found, error, picker: found.engine ?? state.picker, detecting: undefined };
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

export function statusOf({ found, transfer, error, changes }: State): AdapterStatus {
  if (transfer) return { state: transfer.state, progress: transfer.progress };
  if (!found || changes > 0) return { state: "loading" };
  if (error) return { state: "error", error };
  const { availability } = found;
  if (availability.state === "unavailable") return availability;
  if (availability.state === "downloading") {
    return { state: "needs-download", note: "The download has already begun. Continue it to use the model." };
  }
  if (availability.state === "available" || availability.cached) return { state: "ready" };
  const { bytes, note } = availability;
  return { state: "needs-download", ...(bytes !== undefined && { bytes }), ...(note && { note }) };
}
