import { megabytes } from "./manifest";

export async function checkSpace(needed: number): Promise<void> {
  const { quota = Infinity, usage = 0 } = await navigator.storage.estimate();
  const free = Math.max(quota - usage, 0);
  if (needed <= free) return;
  throw new Error(
    `There is too little space: it needs ${megabytes(needed)}, and ${megabytes(free)} is free.`,
  );
}

export const isDiskFull = (error: unknown) => (error as Error).name === "QuotaExceededError";

export const outOfSpace = (during: string) =>
  new Error(`This device ran out of space during the ${during}. Free some, then try again.`);
