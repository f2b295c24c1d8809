const STALL_MS = 20_000;

/** Runs `work` under a signal that also aborts when `alive` has not been called for a while. */
export async function unlessStalled<T>(
  signal: AbortSignal,
  work: (signal: AbortSignal, alive: () => void) => Promise<T>,
): Promise<T> {
  const stall = new AbortController();
  let timeout: ReturnType<typeof setTimeout> | undefined;
  const alive = () => {
    clearTimeout(timeout);
    timeout = setTimeout(() => stall.abort(), STALL_MS);
  };
  alive();
  try {
    return await work(AbortSignal.any([signal, stall.signal]), alive);
  } finally {
    clearTimeout(timeout);
    // Work that failed may have left a response open.
    stall.abort();
  }
}
