import { messageOf } from "../../shared/errors";
import type { Sentence } from "../../shared/wording";
import { recall, remember } from "../local-storage";

const KEY = "prompt-api-broken";

/** Failures that say nothing about the device: a cancel, no click yet, the network, a long prompt, a filtered reply. */
const PASSING = ["AbortError", "NotAllowedError", "NetworkError", "QuotaExceededError", "NotReadableError"];

/** Failed tries in a row before the model is given up: one message's, or two messages' once it has answered. */
const MOST_FAILURES = { unproven: 2, proven: 4 };

/** Errors may pass, as when the model's process was being updated, so a later visit tries again. */
const ERRORS_COUNT_FOR_MS = 24 * 3_600_000;

/** Thrown for output that no model under the constraint could have written. */
export class NotAModelError extends Error {}

/** What is known of the model in one version of the browser. */
interface Known {
  readonly browser?: string;
  readonly answered?: boolean;
  readonly failure?: string;
  readonly until?: number;
}

function known(): Known {
  const stored = recall(KEY) as Known | null;
  return stored?.browser && stored.browser === navigator.userAgent ? stored : {};
}

const keep = (facts: Known) =>
  remember(KEY, { browser: (globalThis.navigator as Navigator | undefined)?.userAgent, ...facts });

export const failedWith = (detail: string): Sentence => ({ code: "built-in.failed", values: { detail } });

/** Decides, from how the model's tries end, whether it runs here. */
export function createVerdict() {
  let broken: Sentence | undefined;
  let answered = false;
  let failures = 0;

  return {
    /** Why the model does not run, once that is so. */
    broken(): Sentence | undefined {
      const { failure, until = Infinity } = known();
      return broken ?? (failure && Date.now() < until ? failedWith(failure) : undefined);
    },

    /** For this visit only. */
    giveUp: (reason: Sentence) => (broken = reason),

    onAnswer() {
      if (!answered) keep({ answered: true });
      [answered, failures] = [true, 0];
    },

    /** Returns whether another try could go better. */
    onFailure(error: unknown): boolean {
      const failure = messageOf(error);
      if (error instanceof NotAModelError) {
        if (answered) return false;
        broken = failedWith(failure);
        keep({ failure });
        return false;
      }
      if (!(error instanceof DOMException) || PASSING.includes(error.name)) return false;
      if (++failures < MOST_FAILURES[answered ? "proven" : "unproven"]) return true;
      broken = failedWith(failure);
      // A model that has answered in this browser is there, so the next visit tries it again.
      if (!known().answered) keep({ failure, until: Date.now() + ERRORS_COUNT_FOR_MS });
      return false;
    },
  };
}
