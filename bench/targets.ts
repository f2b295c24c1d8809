import { times } from "./format";
import { geometricMean, ratioOf, ratiosOf, rowsOf, runsOf, type Results } from "./results";
import type { Run } from "./run";

type Verdict = readonly [what: string, target: string, measured: string, met: string];

const met = (measured: number | undefined, isMet: (value: number) => boolean) =>
  measured === undefined ? "not measured" : isMet(measured) ? "yes" : "**no**";

const atLeast = (what: string, target: number, ratio?: number): Verdict => [
  what,
  `${target}× or more`,
  // Rounded down, so that a miss never reads as the target.
  times(ratio && Math.floor(ratio * 10) / 10),
  met(ratio, (value) => value >= target),
];

const within = (what: string, limitMs: number, ms: number, shown = `${ms.toFixed()} ms`): Verdict => [
  what,
  `${limitMs} ms or less`,
  shown,
  met(ms, (value) => value <= limitMs),
];

const lowest = (ratios: readonly number[]) => (ratios.length > 0 ? Math.min(...ratios) : undefined);

/** The project's targets for speed that this benchmark can judge. */
export function verdicts(results: Results): Verdict[] {
  const rows = rowsOf(results);
  const [warm, cold] = [ratiosOf(rows, "tools", "warm"), ratiosOf(rows, "tools", "cold")];
  const ratioIn = (key: keyof Run & ("loadMs" | "processMiB"), task?: string) => {
    const { ours, peer } = runsOf(results, task);
    return ratioOf(
      peer.map((run) => run[key]),
      ours.map((run) => run[key]),
    );
  };
  const memoryRatios = results.samples.flatMap(({ task }) => ratioIn("processMiB", task) ?? []);
  const longest = Math.max(
    ...results.samples.flatMap((each) => [each.cold, each.warm]).map((run) => run.longestTaskMs),
  );
  return [
    atLeast("Tasks with tools, warm: geometric mean", 15, geometricMean(warm)),
    atLeast("Tasks with tools, cold: geometric mean", 6, geometricMean(cold)),
    atLeast("Tasks with tools, warm: the lowest", 10, lowest(warm)),
    atLeast("Tasks with tools, cold: the lowest", 3, lowest(cold)),
    atLeast("A prose answer, warm", 4, ratiosOf(rows, "prose", "warm")[0]),
    atLeast("A prose answer, cold", 4, ratiosOf(rows, "prose", "cold")[0]),
    atLeast("Load from disk", 1, ratioIn("loadMs")),
    atLeast("Less process memory: the lowest of any task", 2, lowest(memoryRatios)),
    within(
      "Stop to an idle worker: the longest",
      1500,
      Math.max(...results.visit.stops.map((stop) => stop.workerMs)),
    ),
    within("The page's longest task", 50, longest, longest ? undefined : "under 50 ms"),
  ];
}
