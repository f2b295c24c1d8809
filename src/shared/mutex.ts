/** Runs work one piece at a time. A caller who aborts while waiting is let go at once, and its work never runs. */
export function createMutex() {
  let last: Promise<unknown> = Promise.resolve();

  return <T>(work: () => Promise<T>, signal?: AbortSignal) =>
    new Promise<T>((resolve, reject) => {
      signal?.throwIfAborted();
      const leave = () => reject(signal?.reason as Error);
      signal?.addEventListener("abort", leave);
      last = last
        .then(() => {
          signal?.removeEventListener("abort", leave);
          signal?.throwIfAborted();
          return work();
        })
        .then(resolve, reject);
    });
}
