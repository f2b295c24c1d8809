import { WordedError } from "../shared/wording";
import { megabytes } from "./manifest";

export async function checkSpace(needed: number): Promise<void> {
  const { quota = Infinity, usage = 0 } = await navigator.storage.estimate();
  const free = Math.max(quota - usage, 0);
  if (needed <= free) return;
  const values = { needed: megabytes(needed), free: megabytes(free) };
  throw new WordedError({ code: "device.space", values });
}

export const isDiskFull = (error: unknown) => (error as Error).name === "QuotaExceededError";

export const outOfSpace = () => new WordedError({ code: "device.disk-full" });
