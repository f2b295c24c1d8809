import { defer, lastValueFrom, race, retry, timer } from "rxjs";
import { aborted } from "../shared/operators/abort";
import { ConnectionError, HttpError } from "./http";

const BACK_OFF_MS = [500, 1000, 2000, 4000, 8000];

/** The hub counts requests over five minutes, and hides from a page when that count resets. */
const RATE_LIMIT_BACK_OFF_MS = [5000, 10_000, 20_000, 40_000, 80_000, 160_000];

const LONGEST_WAIT_MS = 300_000;

/** Retry-After is a number of seconds, or a date. */
function requestedWait(retryAfter: string | null): number | undefined {
  if (!retryAfter) return undefined;
  const wait = /^\d+$/.test(retryAfter) ? Number(retryAfter) * 1000 : Date.parse(retryAfter) - Date.now();
  return Number.isNaN(wait) ? undefined : Math.max(wait, 0);
}

/** How long to wait before trying again, after `failures` earlier ones in a row. Undefined gives up. */
export function retryDelay(error: unknown, failures: number): number | undefined {
  if (error instanceof ConnectionError) return BACK_OFF_MS[failures];
  if (!(error instanceof HttpError)) return undefined;
  if (error.status < 500 && error.status !== 408 && error.status !== 429) return undefined;
  const backOff = (error.status === 429 ? RATE_LIMIT_BACK_OFF_MS : BACK_OFF_MS)[failures];
  if (backOff === undefined) return undefined;
  const wait = requestedWait(error.retryAfter) ?? backOff;
  return wait <= LONGEST_WAIT_MS ? wait : undefined;
}

/** Told true when a fault is about to be followed by another try, and false once the server answers again. */
export type OnRetry = (retrying: boolean) => void;

interface RetryOptions {
  /** How many bytes are stored. An attempt that stored more than any before it resets the count of failures. */
  readonly reached?: () => number;
  readonly onRetry?: OnRetry;
}

/** Tries again after transient faults. An abort cuts a wait short, but lets an attempt finish what it is writing. */
export async function retrying<T>(
  attempt: () => Promise<T>,
  signal: AbortSignal,
  { reached = () => 0, onRetry }: RetryOptions = {},
) {
  let [furthest, failures] = [reached(), 0];
  function backOff$(error: unknown) {
    signal.throwIfAborted();
    if (reached() > furthest) [furthest, failures] = [reached(), 0];
    const delay = retryDelay(error, failures++);
    if (delay === undefined) throw error;
    onRetry?.(true);
    return race(timer(delay), aborted(signal));
  }
  const attempt$ = defer(() => {
    signal.throwIfAborted();
    return attempt();
  });
  // eslint-disable-next-line rxjs-x/no-ignored-default-value -- a promise emits or fails
  const result = await lastValueFrom(attempt$.pipe(retry({ delay: backOff$ })));
  onRetry?.(false);
  return result;
}
