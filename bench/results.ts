import type { FirstVisit } from "./first-visit";
import { median } from "./format";
import type { Start } from "./ours/page";
import type { Run } from "./run";
import { faultOf, TASKS, type Task } from "./tasks";

/** One task in one round. The peer answers only the requests that we got right. */
export interface Sample {
  readonly task: string;
  readonly cold: Run;
  readonly warm: Run;
  readonly peer?: Run;
  readonly peerError?: string;
}

export interface Results {
  readonly conditions: { cpu: string; cores: number; chromium: string; build: string; oursOnly: boolean };
  readonly visit: FirstVisit;
  readonly peerVisit?: Run;
  readonly samples: Sample[];
}

/** One time for each round, on each side. */
export interface Row extends Record<Start | "peer", readonly number[]> {
  readonly title: string;
  /** Only the tasks with tools go into the means. */
  readonly kind: "tools" | "prose" | "second message" | "return visit";
  /** Why it does not count. */
  readonly fault?: string;
}

/** The earliest request that we got wrong in any run. */
export const firstFault = (task: Task, samples: readonly Sample[]) =>
  samples
    .flatMap(({ cold, warm }) => [cold, warm].flatMap(({ turns }) => faultOf(task, turns) ?? []))
    .sort((a, b) => a.at - b.at)[0];

function rowsOfTask(task: Task, samples: readonly Sample[]): Row[] {
  const fault = firstFault(task, samples);
  /** `time` reads no further than the answer to request `last`. */
  function row(title: string, kind: Row["kind"], last: number, time: (run: Run) => number): Row {
    if (fault && fault.at <= last) {
      const reason = `asked "${task.requests[fault.at]!.say}", ${fault.reason}`;
      return { title, kind, cold: [], warm: [], peer: [], fault: reason };
    }
    const of = (side: Start | "peer") => samples.flatMap((sample) => sample[side] ?? []).map(time);
    // A return visit finds the prefix stored, so it has no cold run.
    return {
      title,
      kind,
      cold: kind === "return visit" ? [] : of("cold"),
      warm: of("warm"),
      peer: of("peer"),
    };
  }

  const first = row(task.title, task.prose ? "prose" : "tools", 0, ({ turns }) => turns[0]!.ms);
  if (task.requests.length === 1) return [first];
  return [
    first,
    row("One call and a follow-up", "tools", 1, ({ turns }) => turns[0]!.ms + turns[1]!.ms),
    row("The follow-up alone", "second message", 1, ({ turns }) => turns[1]!.ms),
    row("A return visit, to one call", "return visit", 0, ({ turns }) => turns[0]!.sincePageLoadMs),
  ];
}

const KINDS: readonly Row["kind"][] = ["tools", "prose", "second message", "return visit"];

export function rowsOf({ samples }: Results): Row[] {
  return TASKS.flatMap((task) => {
    const own = samples.filter((sample) => sample.task === task.id);
    return own.length > 0 ? rowsOfTask(task, own) : [];
  }).sort((a, b) => KINDS.indexOf(a.kind) - KINDS.indexOf(b.kind));
}

/** The peer's median over ours. */
export const ratioOf = (peer: readonly number[], ours: readonly number[]) =>
  median(peer) / median(ours) || undefined;

export const ratiosOf = (rows: readonly Row[], kind: Row["kind"], start: Start): number[] =>
  rows.flatMap((row) => (row.kind === kind && ratioOf(row.peer, row[start])) || []);

export const geometricMean = (ratios: readonly number[]) =>
  Math.exp(ratios.reduce((sum, ratio) => sum + Math.log(ratio), 0) / ratios.length) || undefined;

/** Each side's runs, of the samples that have both sides if any has. */
export function runsOf({ samples }: Results, task?: string): Record<"ours" | "peer", Run[]> {
  const paired = samples.some(({ peer }) => peer) ? samples.filter(({ peer }) => peer) : samples;
  const chosen = paired.filter((sample) => !task || sample.task === task);
  return {
    ours: chosen.flatMap(({ cold, warm }) => [cold, warm]),
    peer: chosen.flatMap(({ peer }) => peer ?? []),
  };
}

export const caption = ({ conditions: { cpu, chromium }, visit: { threads } }: Results) =>
  `Granite 4.0 350M, WASM on ${threads} ${threads === 1 ? "thread" : "threads"}, Chromium ${chromium}, ${cpu}`;
