import { deepCompareStrict } from "@cfworker/json-schema";
import { errorWithCode } from "../../shared/error-text";
import type { ProviderTool } from "../../types/provider";
import { isRecord } from "../../shared/errors";
import { callsOf, type Turn } from "../conversation";
import type { Call } from "../../shared/call-syntax";
import type { Outcome } from "../results/outcome";
import { isMarkedRisky } from "../tools/risk";
import { fold, wordsOf } from "../text/words";
import { isIdentifier } from "./identifiers";
import { numbersIn } from "../text/numerals";
import { leaves, type ArgumentValue } from "./argument-values";

export const REPEATED = errorWithCode(
  "repeated",
  "This call has already succeeded, so it was not run again.",
);

/** A value without what makes no difference to it: a default that is spelled out, an empty property, 5 written as "5". */
function canonical(value: unknown, schema: unknown): unknown {
  const { properties, items } = isRecord(schema) ? schema : {};
  if (Array.isArray(value)) return value.map((item) => canonical(item, items));
  if (!isRecord(value)) return typeof value === "number" ? String(value) : value;
  const kept = Object.entries(value).flatMap(([name, property]) => {
    const own = isRecord(properties) && isRecord(properties[name]) ? properties[name] : {};
    const isIdle = "default" in own ? deepCompareStrict(property, own.default) : property === null;
    return isIdle ? [] : [[name, canonical(property, own)] as const];
  });
  return Object.fromEntries(kept);
}

export const sameCall = (a: Call, b: Call, tool?: ProviderTool): boolean =>
  a.name === b.name &&
  deepCompareStrict(canonical(a.arguments, tool?.parameters), canonical(b.arguments, tool?.parameters));

const valuesOf = (call: Call) => leaves("", call.arguments);
export const identifiersOf = (call: Call) =>
  valuesOf(call).filter((leaf) => isIdentifier({ ...leaf, optional: false }));

const spaced = (text: string) => ` ${wordsOf(text).join(" ")} `;

/** Whether there are `values`, and a call's result holds each of them whole. */
export const isGivenBy = ({ result }: Outcome, values: readonly Pick<ArgumentValue, "value">[]): boolean =>
  values.length > 0 && values.every(({ value }) => spaced(result).includes(spaced(String(value))));

/** Whether `b` holds no id that `a` lacks. */
export const sameRecord = (a: Call, b: Call): boolean =>
  identifiersOf(b).every(({ value }) => valuesOf(a).some((other) => String(other.value) === String(value)));

/** Whether the arguments of `call` name what it acts on, so that it does not depend on the item that `opener` showed. */
function namesSubject(call: Call, opener: Outcome): boolean {
  const opened = valuesOf(opener).map(({ value }) => fold(String(value)));
  if (valuesOf(call).some(({ value }) => typeof value === "string" && opened.includes(fold(value))))
    return true;
  // An id in `call` names its subject, unless `opener` took another id: then it may name a second party, such as an assignee.
  return identifiersOf(call).some(
    ({ value }) =>
      identifiersOf(opener).length === 0 ||
      opened.includes(fold(String(value))) ||
      opener.result.includes(String(value)),
  );
}

/** How programmers end the name of an argument that picks one item, where it is no id. */
const PICKS_ITEM = /^(name|title|number|index|page|path|url)$/;

/** Whether `opener` picked one item, as a search does not. */
function picksItem(opener: Outcome, before: readonly Outcome[]): boolean {
  const listings = before.slice(0, before.indexOf(opener));
  return valuesOf(opener).some((leaf) => {
    const kind = wordsOf(leaf.name).at(-1) ?? "";
    // As in `open_room({ room })`, with a room that an earlier result listed.
    const wasListed = () =>
      wordsOf(opener.name).includes(kind) && listings.some((each) => isGivenBy(each, [leaf]));
    return PICKS_ITEM.test(kind) || isIdentifier({ ...leaf, optional: false }) || wasListed();
  });
}

/**
 * Whether `ran` acted on an item that `opener` had put on the page. A tool that is marked as risky
 * must name that item in its own result. For any other, it is enough that `opener` picked one item.
 */
function actedOn(opener: Outcome, ran: Outcome, tool: ProviderTool, before: readonly Outcome[]): boolean {
  if (valuesOf(opener).some((leaf) => typeof leaf.value === "string" && isGivenBy(ran, [leaf]))) return true;
  return !isMarkedRisky(tool) && picksItem(opener, before);
}

/**
 * Whether the same arguments now mean something else: open one item, act on it, open the next, act on it. One tool
 * must have opened both items, and the second must be new.
 */
function movedOn(call: Outcome, tool: ProviderTool, done: readonly Outcome[]): boolean {
  const before = done.slice(0, done.indexOf(call));
  const since = done.slice(before.length + 1);
  return since.some((next) => {
    const opener = before.findLast(({ name }) => name === next.name);
    if (!opener || next.name === call.name || valuesOf(next).length === 0) return false;
    const isOpen = since.findLast(({ name }) => name === next.name) === next;
    const isNew = !before.some((earlier) => sameCall(earlier, next));
    return isOpen && isNew && actedOn(opener, call, tool, before) && !namesSubject(call, opener);
  });
}

/** How many times the model wrote `call` in one step, where that many runs could be what the person asked for. */
export function timesPlanned(call: Call, tool: ProviderTool, plan: readonly Call[]): number {
  const times = plan.filter((other) => sameCall(other, call, tool)).length;
  // In "add two", a call that holds the 2 does the whole job.
  const isInArguments = plan.some((other) => valuesOf(other).some(({ value }) => Number(value) === times));
  return isInArguments || isMarkedRisky(tool) ? 1 : times;
}

/**
 * The error for a change that was already made for this message, or may have been. A repeat counts as asked for only
 * when the person gave a number, and the model wrote the call just that many times in one step. Either alone is too
 * little: models stutter, and "pay bill 2" holds a number.
 */
export function repeatError(
  call: Call,
  tool: ProviderTool,
  turn: Turn,
  plan: readonly Call[],
  inWords: readonly number[],
): string | undefined {
  const isTwin = (other: Call) => sameCall(other, call, tool);
  const unsettled = callsOf(turn).find((other) => other.state === "unknown" && isTwin(other));
  if (unsettled) return unsettled.result;
  const done = callsOf(turn).filter(({ state }) => state === "done");
  const ran = done.findLast(isTwin);
  if (!ran || movedOn(ran, tool, done)) return undefined;
  const times = timesPlanned(call, tool, plan);
  const isAsked =
    done.filter(isTwin).length < times && [...numbersIn(turn.typed), ...inWords].includes(times);
  return isAsked ? undefined : REPEATED;
}
