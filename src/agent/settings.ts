import type { Wording } from "../shared/wording";
import type { AgentProfile } from "../types/widget";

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
}

export interface Settings {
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

function count(name: string, value: number): number {
  check(name, value, Number.isInteger(value) && value > 0, "a whole number of 1 or more");
  return value;
}

/** Fills in the defaults, lets the request's agent win, and throws for a value that cannot work. */
export function settingsOf(options: RunOptions, agent?: AgentProfile): Settings {
  const { instructions = "", maxSteps = 6, stepTimeoutMs = 60_000, maxTools = DEFAULT_MAX_TOOLS } = options;
  check("instructions", instructions, typeof instructions === "string", "a string");
  check("stepTimeoutMs", stepTimeoutMs, typeof stepTimeoutMs === "number" && stepTimeoutMs > 0, "above 0");
  const about = [agent?.instructions].flat().join("\n").trim() || instructions.trim();
  return {
    system: about ? `${ROLE}\n\nAbout this site:\n${about}` : ROLE,
    maxSteps: count("maxSteps", agent?.maxSteps ?? maxSteps),
    stepTimeoutMs: Math.min(stepTimeoutMs, LONGEST_DELAY_MS),
    maxTools: count("maxTools", maxTools),
  };
}
