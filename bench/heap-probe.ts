import { heapMiB } from "./heap";

// The benchmark reads this from outside the worker.
Object.assign(globalThis, { heapMiB });
