import type { Caller, StatusState } from "./state";

type Filter = (caller: Caller) => boolean;

export const isPending: Filter = ({ action }) => action === "wait" || action === "await-model";
export const isWarm: Filter = ({ kind }) => kind === "warm";
export const isPreparing: Filter = (caller) => caller.kind === "prepare" && isPending(caller);
export const waitsForModel: Filter = ({ action }) => action === "await-model";

/** A switch or a removal has the model to itself. */
export const isLocked = ({ callers }: StatusState): boolean =>
  callers.some(({ kind, action }) => kind === "change" && action === "proceed");

/** Whether a change of model would spoil someone's work. A warm-up does not count, since it is cancelled. */
export const isBusy = ({ callers }: StatusState): boolean =>
  callers.some(({ kind, action }) => kind === "reply" || (kind === "prepare" && action === "await-model"));

export const update = (
  state: StatusState,
  filter: Filter,
  changes: (caller: Caller) => Partial<Caller>,
): StatusState => ({
  ...state,
  callers: state.callers.map((caller) => (filter(caller) ? { ...caller, ...changes(caller) } : caller)),
});

export const cancel = (state: StatusState, filter: Filter) =>
  update(state, filter, () => ({ action: "cancel" }));
