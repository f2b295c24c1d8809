import { isRecord } from "../../shared/errors";
import { dataIn, isError } from "../../shared/exact-json";
import { isKeyName, wordsOf } from "../text/words";

/** How programmers name the properties of an error's envelope, as opposed to those of a record. */
const ENVELOPE =
  /^(ok|success|status|errors?|message|code|reason|details?|hint|stack|timestamp|path|jsonrpc|request|trace|correlation)$/;

export const isFilled = (value: unknown): boolean =>
  typeof value === "object" && value !== null && Object.keys(value).length > 0;

/** Whether `value` describes something, such as a job or a payment that failed. A bare echo of an id does not. */
function describesRecord(value: Record<string, unknown>, status: string): boolean {
  const facts = Object.keys(value).filter(
    (key) => value[key] != null && !ENVELOPE.test(wordsOf(key)[0] ?? ""),
  );
  if (!facts.some((key) => isKeyName(key) || key === "name" || key === "title")) return false;
  return facts.length > 1 || status === "failed" || (status !== "" && "id" in value);
}

/**
 * Whether `value` tells of a failure in one of the ways that programmers use in place of `isError`. More signs count
 * after a change than after a lookup, which may return a record about something that failed.
 */
export function reportsFailure(value: unknown, afterChange: boolean, input: unknown): boolean {
  if (typeof value === "string")
    return (
      (afterChange && /^\s*error\s*[:[]/i.test(value)) || reportsFailure(dataIn(value), afterChange, input)
    );
  if (!isRecord(value)) return false;
  if (isError(value) || value.isError === true) return true;
  // A call that sets a status, or filters by one, gets it back.
  const unasked = (key: string) => (isRecord(input) && input[key] === value[key] ? undefined : value[key]);
  const [ok, success, status, error] = ["ok", "success", "status", "error"].map(unasked);
  const word = typeof status === "string" ? status.toLowerCase() : "";
  if (!afterChange && describesRecord(value, word)) return false;
  if (ok === false || success === false) return true;
  if (ok === true || success === true || word === "ok" || word === "success") return false;
  const hasError =
    typeof error === "string" ? error !== "" : error === true || isError(error) || isFilled(error);
  if (hasError || word === "error") return true;
  const isHttpError = typeof status === "number" && status >= 400 && status < 600;
  return afterChange && (/^fail(ed|ure)?$/.test(word) || isHttpError || isFilled(value.errors));
}
