import { expect, test, vi } from "vitest";
import { ConnectionError, HttpError } from "../../src/storage/http";
import { retryDelay, retrying } from "../../src/storage/retry";

const FAILED = { code: "download.connection" };
const limited = (retryAfter) => new HttpError(FAILED, 429, retryAfter);
const delays = (error) =>
  [0, 1, 2, 3, 4, 5, 6].map((failures) => retryDelay(error, failures)).filter(Boolean);

test("a lost connection and a server error back off, then give up", () => {
  expect(delays(new ConnectionError(FAILED))).toEqual([500, 1000, 2000, 4000, 8000]);
  expect(delays(new HttpError(FAILED, 502))).toEqual(delays(new ConnectionError(FAILED)));
});

test("a rate limit with no visible Retry-After is waited out for the hub's five minutes", () => {
  expect(delays(limited(null)).reduce((sum, delay) => sum + delay)).toBeGreaterThanOrEqual(300_000);
});

test("Retry-After is followed as seconds or as a date, unless it is nonsense or very long", () => {
  vi.setSystemTime("2030-01-01T00:00:00Z");
  expect(retryDelay(limited("7"), 0)).toBe(7000);
  expect(retryDelay(limited("Tue, 01 Jan 2030 00:00:09 GMT"), 0)).toBe(9000);
  expect(retryDelay(limited("soon"), 0)).toBe(5000);
  expect(retryDelay(limited("86400"), 0)).toBeUndefined();
  vi.useRealTimers();
});

test("a cancel is heard during the wait", async () => {
  const controller = new AbortController();
  const attempt = vi.fn(() => Promise.reject(limited("200")));
  setTimeout(() => controller.abort(), 10);
  await expect(retrying(attempt, controller.signal)).rejects.toMatchObject({ name: "AbortError" });
  expect(attempt).toHaveBeenCalledOnce();
});
