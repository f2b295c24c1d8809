import type { Start } from "./ours/page";
import type { PeerRun } from "./peer-runner";
import { totalMs, type Run } from "./run";

/** One task from one start. Where we got it wrong, it has a `fault` and the peer is not run. */
export interface Match {
  readonly task: string;
  readonly title: string;
  readonly start: Start;
  readonly ours: Run;
  readonly peer?: PeerRun;
  /** The peer's time to the end over ours. */
  readonly ratio?: number;
  readonly fault?: string;
}

export interface Report {
  readonly conditions: { model: string; cpu: string; cores: number; chromium: string; isolated: boolean };
  readonly threads: number;
  readonly peerDtypes: readonly string[];
  readonly matches: readonly Match[];
  /** The geometric mean of the ratios, and null where no task counts. */
  readonly ratios: Record<Start, number | null>;
}

export const seconds = (ms: number) => `${(ms / 1000).toFixed(1)} s`;
export const times = (ratio?: number | null) => (ratio ? `${ratio.toFixed(1)}×` : "-");

export function meanRatio(matches: readonly Match[], from: Start): number | null {
  const logs = matches.flatMap(({ start, ratio }) => (start === from && ratio ? Math.log(ratio) : []));
  return logs.length > 0 ? Math.exp(logs.reduce((a, b) => a + b) / logs.length) : null;
}

export const caption = ({ conditions: { model, cpu, chromium }, threads }: Report) =>
  `${model}, WASM on ${threads} ${threads === 1 ? "thread" : "threads"}, Chromium ${chromium}, ${cpu}`;

export function table(rows: readonly (readonly string[])[]): string {
  const width = (column: number) => Math.max(...rows.map((row) => row[column]!.length));
  const padded = (cell: string, at: number) => (at === 0 ? cell.padEnd(width(at)) : cell.padStart(width(at)));
  return rows.map((row) => row.map(padded).join("  ").trimEnd()).join("\n");
}

function timeRows({ task, start, ours, peer, ratio }: Match): string[][] {
  if (!peer) return [];
  const row = (name: string, at: number, ends: number[], gain?: number) => [
    `${name}, ${start}`,
    ...[ours, peer].map(({ turns }) => seconds(turns[at]!.firstPartMs)),
    ...ends.map(seconds),
    times(gain),
    `${peer.dtype}, ${peer.offer}`,
  ];
  const later = ours.turns.slice(1).map(({ endMs }, before) => {
    const theirs = peer.turns[before + 1]!.endMs;
    return row(`  message ${before + 2} alone`, before + 1, [endMs, theirs], theirs / endMs);
  });
  return [row(task, 0, [totalMs(ours), totalMs(peer)], ratio), ...later];
}

function costRow(name: string, runs: readonly Run[]): string[][] {
  if (runs.length === 0) return [];
  const loads = runs.map(({ loadMs }) => loadMs).sort((a, b) => a - b);
  const most = (key: "heapMiB" | "processMiB" | "longestTaskMs", unit: string, otherwise = "unknown") => {
    const value = Math.max(...runs.map((run) => run[key] ?? 0));
    return value ? `${value.toFixed()} ${unit}` : otherwise;
  };
  const peaks = [
    most("heapMiB", "MiB"),
    most("processMiB", "MiB"),
    most("longestTaskMs", "ms", "under 50 ms"),
  ];
  return [[name, seconds(loads[loads.length >> 1]!), ...peaks]];
}

export function textReport(report: Report): string {
  const { matches, ratios, peerDtypes } = report;
  const counted = (from: Start) => {
    const all = matches.filter(({ start }) => start === from);
    return `${times(ratios[from])} ${from}, over ${all.filter(({ peer }) => peer).length} of ${all.length} tasks`;
  };
  const peers = [...new Set(matches.flatMap(({ peer }) => peer ?? []))];
  return [
    caption(report),
    table([
      ["task", "first part", "peer's", "end", "peer's", "faster", "peer's best"],
      ...matches.flatMap(timeRows),
    ]),
    table([
      ["", "median load", "peak heap", "peak process", "longest task"],
      ...costRow(
        "ours",
        matches.map(({ ours }) => ours),
      ),
      ...peerDtypes.flatMap((dtype) =>
        costRow(
          `peer, ${dtype}`,
          peers.filter((run) => run.dtype === dtype),
        ),
      ),
    ]),
    ...(peerDtypes.includes("q8") ? [] : ["The model has no q8 file, so the peer may not be at its best."]),
    ...matches.flatMap(({ task, start, fault }) =>
      fault ? `Not counted: ${task}, ${start}, as ${fault}.` : [],
    ),
    `Geometric mean: ${counted("cold")}; ${counted("warm")}.`,
  ].join("\n\n");
}
