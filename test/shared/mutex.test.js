import { expect, test, vi } from "vitest";
import { createMutex } from "../../src/shared/mutex";
import { nextTask } from "../../src/shared/next-task";

test("work that has begun keeps the lock after its abort, and a failure frees it", async () => {
  const withLock = createMutex();
  const controller = new AbortController();
  let fail;
  const first = withLock(() => new Promise((_, reject) => (fail = reject)), controller.signal);
  const work = vi.fn(async () => "second");
  const second = withLock(work);
  controller.abort();
  await nextTask();
  expect(work).not.toHaveBeenCalled();
  fail(new Error("its own fault"));
  await expect(first).rejects.toThrow("its own fault");
  expect(await second).toBe("second");
});

test("a caller that aborts before its work begins gets the reason, and the work never runs", async () => {
  const withLock = createMutex();
  const work = vi.fn();
  await expect(withLock(work, AbortSignal.abort("early"))).rejects.toBe("early");

  const controller = new AbortController();
  void withLock(nextTask);
  const waiting = withLock(work, controller.signal);
  controller.abort("late");
  await expect(waiting).rejects.toBe("late");
  await withLock(nextTask);
  expect(work).not.toHaveBeenCalled();
});
