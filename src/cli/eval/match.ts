import { isRecord } from "../../shared/errors";
import type { SiteCall } from "./trial";

export interface Expected {
  readonly name: string;
  /** The acceptable values of each parameter. */
  readonly args?: Record<string, readonly unknown[]>;
  readonly optional?: readonly string[];
}

const plain = (text: string) =>
  text
    .normalize()
    .replace(/[ ,./\-_*^]/g, "")
    .toLowerCase()
    .replaceAll("'", '"');

/** Equality that forgives a string's case and punctuation, and nothing else. */
export function looselyEqual(a: unknown, b: unknown): boolean {
  if (typeof a === "string" && typeof b === "string") return plain(a) === plain(b);
  if (Array.isArray(a) || Array.isArray(b)) {
    return (
      Array.isArray(a) &&
      Array.isArray(b) &&
      a.length === b.length &&
      a.every((x, at) => looselyEqual(x, b[at]))
    );
  }
  if (!isRecord(a) || !isRecord(b)) return a === b;
  const keys = Object.keys(a);
  return (
    keys.length === Object.keys(b).length &&
    keys.every((key) => Object.hasOwn(b, key) && looselyEqual(a[key], b[key]))
  );
}

export function fits(call: SiteCall, { name, args = {}, optional = [] }: Expected): boolean {
  const settled = ([key, values]: [string, readonly unknown[]]) =>
    Object.hasOwn(call.input, key)
      ? values.some((value) => looselyEqual(value, call.input[key]))
      : values.length === 0 || optional.includes(key);
  return (
    call.name === name &&
    Object.keys(call.input).every((key) => Object.hasOwn(args, key)) &&
    Object.entries(args).every(settled)
  );
}

/** Whether calls and entries pair off one to one. A call that fits two entries gives way to one that fits only one. */
export function pairsOff(calls: readonly SiteCall[], expected: readonly Expected[]): boolean {
  const holders = new Map<number, SiteCall>();
  const place = (call: SiteCall, tried: Set<number>): boolean =>
    expected.some((entry, at) => {
      if (tried.has(at) || !fits(call, entry)) return false;
      const holder = holders.get(at);
      tried.add(at);
      if (holder && !place(holder, tried)) return false;
      holders.set(at, call);
      return true;
    });
  return calls.length === expected.length && calls.every((call) => place(call, new Set()));
}
