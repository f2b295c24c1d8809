import { ENGLISH, type Wording } from "../shared/wording";
import type { TraceEvent } from "../types/trace";
import type { AgentProfile } from "../types/widget";
import { isRecord } from "../shared/errors";

export interface RunOptions {
  /** Replaces sentences that the library words. A function is read each time, so that the language can change. */
  readonly wording?: Wording | (() => Wording);
  /** Goes into the system prompt, under "About this site". */
  readonly instructions?: string;
  /** Model steps for one user message. 6 by default. */
  readonly maxSteps?: number;
  /** The limit on one generation. 60,000 by default. */
  readonly stepTimeoutMs?: number;
  /** How many tools one prompt offers. 20 by default. */
  readonly maxTools?: number;
  /** Takes each prompt, output, call and refusal, with its timing. They hold the visitor's text. */
  readonly onTrace?: (event: TraceEvent) => void;
}

/** The options that an adapter shares with `runLocalAgent`, which also takes `maxTools`. */
export const RUN_OPTIONS = ["wording", "instructions", "maxSteps", "stepTimeoutMs", "onTrace"] as const;

export interface Settings extends Pick<RunOptions, "wording" | "onTrace"> {
  readonly system: string;
  readonly maxSteps: number;
  readonly stepTimeoutMs: number;
  readonly maxTools: number;
}

export const DEFAULT_MAX_TOOLS = 20;

const ROLE = "You are this website's assistant. Use a tool when the request needs one, and answer briefly.";

/** A timer given a longer delay fires at once. */
const LONGEST_DELAY_MS = 2 ** 31 - 1;

export function check(name: string, value: unknown, valid: boolean, expected: string): void {
  if (valid) return;
  const shown = typeof value === "number" ? String(value) : JSON.stringify(value);
  throw new TypeError(`${name} must be ${expected}, but it is ${shown}.`);
}

/** Throws if `options` is no object, or sets a name that `owner` does not know, such as a misspelt one. */
export function checkNames(owner: string, options: unknown, known: readonly string[]): void {
  check(`The options of ${owner}`, options, isRecord(options), "an object");
  const [unknown] =
    Object.entries(options as object).find(([name, value]) => value !== undefined && !known.includes(name)) ??
    [];
  if (unknown !== undefined)
    throw new TypeError(`${owner} has no option ${JSON.stringify(unknown)}. It takes ${known.join(", ")}.`);
}

function checkWording(wording: RunOptions["wording"]): void {
  if (wording === undefined || typeof wording === "function") return;
  check("wording", wording, isRecord(wording), "an object or a function");
  for (const [code, sentence] of Object.entries<unknown>(wording)) {
    check("Each key of wording", code, code in ENGLISH, "the code of a sentence");
    check(`wording["${code}"]`, sentence, typeof (sentence ?? "") === "string", "a string");
  }
}

function count(name: string, value: number): number {
  check(name, value, Number.isInteger(value) && value > 0, "a whole number of 1 or more");
  return value;
}

/** Fills in the defaults, lets the request's agent win, and throws for a value that cannot work. */
export function settingsOf(options: RunOptions, agent?: AgentProfile): Settings {
  const { instructions = "", maxSteps = 6, stepTimeoutMs = 60_000, maxTools = DEFAULT_MAX_TOOLS } = options;
  check("instructions", instructions, typeof instructions === "string", "a string");
  check("stepTimeoutMs", stepTimeoutMs, typeof stepTimeoutMs === "number" && stepTimeoutMs > 0, "above 0");
  const { wording, onTrace } = options;
  checkWording(wording);
  check("onTrace", onTrace, onTrace === undefined || typeof onTrace === "function", "a function");
  const about = [agent?.instructions].flat().join("\n").trim() || instructions.trim();
  return {
    system: about ? `${ROLE}\n\nAbout this site:\n${about}` : ROLE,
    maxSteps: count("maxSteps", agent?.maxSteps ?? maxSteps),
    stepTimeoutMs: Math.min(stepTimeoutMs, LONGEST_DELAY_MS),
    maxTools: count("maxTools", maxTools),
    wording,
    onTrace,
  };
}
