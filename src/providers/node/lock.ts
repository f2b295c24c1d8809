import { mkdir, rm, utimes } from "node:fs/promises";
import { dirname } from "node:path";
import { setTimeout } from "node:timers/promises";
import { modified } from "./cache";

const HEARTBEAT_MS = 1000;
const ABANDONED_MS = 15_000;

/** Lets one program at a time write under `folder`. A holder that was killed stops touching its lock, and loses it. */
export async function exclusively<T>(
  folder: string,
  signal: AbortSignal,
  work: () => Promise<T>,
): Promise<T> {
  const lock = `${folder}.lock`;
  await mkdir(dirname(lock), { recursive: true });
  for (;;) {
    try {
      await mkdir(lock);
      break;
    } catch (error) {
      if ((error as NodeJS.ErrnoException).code !== "EEXIST") throw error;
      // A lock that has just been released may be another program's by the time it would be removed.
      const touched = modified(lock);
      if (touched && Date.now() - touched > ABANDONED_MS) await rm(lock, { recursive: true, force: true });
      else await setTimeout(HEARTBEAT_MS / 4, undefined, { signal });
    }
  }
  const touch = () => void utimes(lock, new Date(), new Date()).catch(() => undefined);
  const heartbeat = setInterval(touch, HEARTBEAT_MS);
  try {
    return await work();
  } finally {
    clearInterval(heartbeat);
    await rm(lock, { recursive: true, force: true });
  }
}
