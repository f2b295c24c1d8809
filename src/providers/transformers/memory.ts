import { MEMORY_PER_BYTE, type Sizes } from "../../models/catalogue";
import type { Sentence } from "../../shared/wording";
import { megabytes } from "../../storage/manifest";
import type { Device } from "../../types/diagnostic";

const GIB = 2 ** 30;

/** The share of a device's memory that one tab may take. The system and the browser need the rest. */
const TAB_SHARE = 0.75;

/** For browsers with no `deviceMemory`. iOS is reported to end a tab at about 1.5 GB; a computer is assumed to be small. */
const DEFAULT_LIMITS = { handheld: 1.5e9, computer: 4 * GIB };

/** WASM's heap is 4 GiB at most, and has been measured at up to 1.8 times a model's size. */
const MOST_WASM_BYTES = (4 * GIB) / 1.8;

/** The most memory that a model may take. Only Chromium tells how much there is, rounded to a power of two. */
export function memoryLimit(): number {
  const {
    deviceMemory,
    userAgent = "",
    maxTouchPoints = 0,
  } = navigator as Partial<Navigator> & { deviceMemory?: number };
  if (deviceMemory) return deviceMemory * GIB * TAB_SHARE;
  // An iPad calls itself a Mac, and no Mac has a touch screen.
  const isHandheld =
    /Mobi|Android/.test(userAgent) || (userAgent.includes("Macintosh") && maxTouchPoints > 1);
  return DEFAULT_LIMITS[isHandheld ? "handheld" : "computer"];
}

/** The size of the largest model that runs on `device` in `limit` bytes of memory. */
export const largestModel = (limit: number, device: Device) =>
  Math.min(limit / MEMORY_PER_BYTE[device], device === "wasm" ? MOST_WASM_BYTES : Infinity);

export const tooLarge = (code: Sentence["code"], needed: number, limit: number): Sentence => ({
  code,
  values: { needed: megabytes(needed), limit: megabytes(limit) },
});

export function whyNoRoom(limit: number, device: Device, { bytes = 0, memory }: Sizes): Sentence | undefined {
  const needed = memory?.[device] ?? bytes * MEMORY_PER_BYTE[device];
  if (needed > limit) return tooLarge("device.memory", needed, limit);
  const largest = largestModel(Infinity, device);
  return bytes > largest ? tooLarge("device.size", bytes, largest) : undefined;
}
