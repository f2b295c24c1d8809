import { ENGLISH } from "../shared/wording";
import { check, COUNT } from "../shared/options";
import { isDay } from "../shared/today";
import type { RunOptions } from "../types/options";
import type { AgentProfile } from "../types/widget";
import { isRecord } from "../shared/errors";

/** The options that an adapter shares with `runLocalAgent`, which also takes `maxTools` and `today`. */
export const RUN_OPTIONS = ["wording", "instructions", "maxSteps", "stepTimeoutMs", "onTrace"] as const;

export interface Settings extends Pick<RunOptions, "wording" | "onTrace" | "today"> {
  readonly system: string;
  readonly maxSteps: number;
  readonly stepTimeoutMs: number;
  readonly maxTools: number;
}

export const DEFAULT_MAX_TOOLS = 20;

const ROLE = "You are this website's assistant. Use a tool when the request needs one, and answer briefly.";

/** A timer given a longer delay fires at once. */
const LONGEST_DELAY_MS = 2 ** 31 - 1;

function checkWording(wording: RunOptions["wording"]): void {
  if (wording === undefined || typeof wording === "function") return;
  check("wording", wording, isRecord(wording), "an object or a function");
  for (const [code, sentence] of Object.entries<unknown>(wording)) {
    check("Each key of wording", code, code in ENGLISH, "the code of a sentence");
    check(`wording["${code}"]`, sentence, typeof (sentence ?? "") === "string", "a string");
  }
}

function count(name: string, value: number): number {
  const [expected, isValid] = COUNT;
  check(name, value, isValid(value), expected);
  return value;
}

/** Fills in the defaults, lets the request's agent win, and throws for a value that cannot work. */
export function settingsOf(options: RunOptions, agent?: AgentProfile): Settings {
  const { instructions = "", maxSteps = 6, stepTimeoutMs = 60_000, maxTools = DEFAULT_MAX_TOOLS } = options;
  check("instructions", instructions, typeof instructions === "string", "a string");
  check("stepTimeoutMs", stepTimeoutMs, typeof stepTimeoutMs === "number" && stepTimeoutMs > 0, "above 0");
  const { wording, onTrace, today } = options;
  check("today", today, today === undefined || isDay(today), "a date, as YYYY-MM-DD");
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
    today,
  };
}
