import { nextTask } from "../shared/next-task";

/** A forward pass cannot be interrupted, so this is about how long Stop can take. Shorter passes cost more for each token. */
const PASS_MS = 1200;
const FIRST_SIZE = 16;
const SMALLEST_SIZE = 8;

/** Sizes prefill passes to the device's speed, and lets the worker receive messages between them. */
export class PassSizer {
  size: number;

  constructor(private readonly longest: number) {
    this.size = Math.min(FIRST_SIZE, longest);
  }

  async run<T>(tokens: number, signal: AbortSignal, pass: () => Promise<T>): Promise<T> {
    await nextTask();
    signal.throwIfAborted();
    const start = performance.now();
    const result = await pass();
    if (tokens >= this.size) {
      const fitting = Math.floor((tokens * PASS_MS) / (performance.now() - start));
      this.size = Math.min(Math.max(fitting, SMALLEST_SIZE), this.longest);
    }
    return result;
  }
}
