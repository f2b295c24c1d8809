import type { Evidence } from "../evidence";
import type { Option } from "../options";
import type { Slot } from "../slots";

/** `support` takes a pass over the request, so no more values than this are compared by it. */
export const MOST_WEIGHED = 5;

/** What a call's values are written from. */
export interface Brief extends Evidence {
  readonly option: Option;
  /** Whether the model can be trusted with a value that the request means but does not spell. */
  readonly trusted: boolean;
  /** How much likelier the request is from someone who wants the tool with this value, as a logarithm. */
  readonly support: (slot: Slot, value: unknown) => Promise<number>;
}
