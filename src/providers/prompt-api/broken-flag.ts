import { messageOf } from "../../shared/errors";
import { WordedError, type Sentence } from "../../shared/wording";
import { recall, remember } from "../local-storage";

const KEY = "prompt-api-broken";

/** Failures that say nothing about the device: a cancel, no click yet, the network, a long prompt, a filtered reply. */
const TRANSIENT = ["AbortError", "NotAllowedError", "NetworkError", "QuotaExceededError", "NotReadableError"];

/** Failures in a row before the model counts as broken. A message makes two tries, and `proven` means that it has answered. */
const MOST_FAILURES = { unproven: 2, proven: 4 };

/** How long a flag that errors set lasts. They may be transient, as when the model's process was being updated. */
const ERRORS_COUNT_FOR_MS = 24 * 3_600_000;

/** Thrown for output that no model under the constraint could have written. */
export class NotAModelError extends Error {}

/** What is known of the model in one version of the browser. */
interface StoredFlag {
  readonly browser?: string;
  readonly answered?: boolean;
  readonly failure?: string;
  readonly until?: number;
}

function readFlag(): StoredFlag {
  const stored = recall(KEY) as StoredFlag | null;
  return stored?.browser && stored.browser === navigator.userAgent ? stored : {};
}

const storeFlag = (facts: StoredFlag) =>
  remember(KEY, { browser: (globalThis.navigator as Navigator | undefined)?.userAgent, ...facts });

const failedWith = (detail: string): Sentence => ({ code: "built-in.failed", values: { detail } });

export type BrokenFlag = ReturnType<typeof createBrokenFlag>;

/** Decides from the model's answers and failures whether it runs here, and remembers that across visits. */
export function createBrokenFlag() {
  let broken: Sentence | undefined;
  let answered = false;
  let failures = 0;

  return {
    /** Why the model does not run, once that is so. */
    reason(): Sentence | undefined {
      const { failure, until = Infinity } = readFlag();
      return broken ?? (failure && Date.now() < until ? failedWith(failure) : undefined);
    },

    setForThisVisit: (reason: Sentence) => (broken = reason),

    onAnswer() {
      if (!answered) storeFlag({ answered: true });
      [answered, failures] = [true, 0];
    },

    /** Returns whether another try could go better. */
    onFailure(error: unknown): boolean {
      const failure = messageOf(error);
      if (error instanceof NotAModelError) {
        if (answered) return false;
        broken = failedWith(failure);
        storeFlag({ failure });
        return false;
      }
      if (!(error instanceof DOMException) || TRANSIENT.includes(error.name)) return false;
      if (++failures < MOST_FAILURES[answered ? "proven" : "unproven"]) return true;
      broken = failedWith(failure);
      // A model that has answered in this browser is there, so the next visit tries it again.
      if (!readFlag().answered) storeFlag({ failure, until: Date.now() + ERRORS_COUNT_FOR_MS });
      return false;
    },
  };
}

/** Tries twice, since the browser gives the same errors for a missing model and for one whose process has restarted. */
export async function withSecondTry<T>(
  flag: BrokenFlag,
  work: () => Promise<T>,
  mayRepeat = () => true,
): Promise<T> {
  try {
    return await work();
  } catch (error) {
    if (flag.onFailure(error) && mayRepeat()) return withSecondTry(flag, work, () => false);
    const isFromBrowser =
      error instanceof NotAModelError || (error instanceof DOMException && error.name !== "AbortError");
    if (!isFromBrowser) throw error;
    const { name, message } = error;
    throw Object.assign(new WordedError(failedWith(message || name), { cause: error }), { name });
  }
}
