/** Matches a JSON string, to skip it, or a number. A string that was cut matches too, or each quote in it would be tried. */
const STRING_OR_NUMBER = /"[^"\\]*(?:\\.[^"\\]*)*"?|-?\d+(?:\.\d+)?(?:e[+-]?\d+)?/gi;
/** A double keeps any decimal number of this many digits. */
const EXACT_DIGITS = 15;

/** Whether reading `literal` as a JavaScript number could give another whole number than the one written. */
export function isTooLong(literal: string): boolean {
  const size = Math.abs(Number(literal));
  const digits = literal.replace(/e.*|\D/gi, "").length;
  return size === Infinity || (size > Number.MAX_SAFE_INTEGER && digits > EXACT_DIGITS);
}

/** `JSON.parse`, except that a number which it would round, such as a 19-digit id, becomes a string of its digits. */
export const parseExactly = (text: string): unknown =>
  JSON.parse(text.replace(STRING_OR_NUMBER, (token) => (isTooLong(token) ? `"${token}"` : token)));

/** The object or list that `text` spells, if it is one. */
export function dataIn(text: string): unknown {
  try {
    return /^\s*[{[]/.test(text) ? parseExactly(text) : undefined;
  } catch {
    return undefined;
  }
}

/** `text` without its layout, if it is JSON. Numbers stay as they were written. */
export const compactJson = (text: string): string =>
  dataIn(text) ? text.replace(/("[^"\\]*(?:\\.[^"\\]*)*")|\s+/g, "$1") : text;

/** Tests by `toString` tag, since a value from a frame is no instance of this window's classes. */
const tagOf = (value: unknown): string => Object.prototype.toString.call(value).slice(8, -1);

export const isError = (value: unknown): value is Error => value instanceof Error || tagOf(value) === "Error";

/** What JSON has no form for, in the nearest form that it has. */
function plain(value: unknown): unknown {
  if (typeof value === "bigint") return Number.isSafeInteger(Number(value)) ? Number(value) : String(value);
  if (typeof value === "number" && !Number.isFinite(value)) return String(value);
  if (isError(value)) return Object.assign({ message: value.message }, value);
  if (tagOf(value) === "Response") return { ok: (value as Response).ok, status: (value as Response).status };
  if (tagOf(value) === "Set") return [...(value as Set<unknown>)];
  if (tagOf(value) !== "Map") return value;
  const entries = [...(value as Map<unknown, unknown>)];
  return entries.every(([key]) => typeof key === "string") ? Object.fromEntries(entries) : entries;
}

/** Any value as JSON text, with its maps, sets, BigInts and errors. It never throws, and is empty for nothing. */
export function writeData(data: unknown): string {
  const ancestors: { given: unknown; written: unknown }[] = [];
  function replace(this: unknown, _key: string, given: unknown): unknown {
    ancestors.length = ancestors.findLastIndex(({ written }) => written === this) + 1;
    if (ancestors.some((ancestor) => ancestor.given === given)) return "[circular]";
    const written = plain(given);
    if (typeof written === "object") ancestors.push({ given, written });
    return written;
  }
  try {
    const text: unknown = data === null ? "" : JSON.stringify(data, replace);
    return typeof text === "string" ? text : "";
  } catch {
    return "[data that is not JSON]";
  }
}
