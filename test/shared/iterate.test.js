import { concat, mergeMap, of, throwError, timer } from "rxjs";
import { expect, it } from "vitest";
import { iterate } from "../../src/shared/operators/iterate";

const failure$ = throwError(() => new Error("Lost."));

it.each([
  ["before", failure$],
  ["while", timer(1).pipe(mergeMap(() => failure$))],
])("an error that comes %s the reader waits is thrown once, after the values", async (_, ending$) => {
  const iterator = iterate(() => concat(of(1), ending$));
  expect(await iterator.next()).toEqual({ done: false, value: 1 });
  await expect(iterator.next()).rejects.toThrow("Lost.");
  expect((await iterator.next()).done).toBe(true);
});
