import { spread, table, times } from "./format";
import { caption, geometricMean, ratioOf, ratiosOf, rowsOf, runsOf, type Results, type Row } from "./results";
import type { Run } from "./run";
import { verdicts } from "./targets";

const STAGES: Record<string, string> = { fetching: "download", converting: "conversion", starting: "load" };

function taskTable(rows: readonly Row[]): string {
  const cells = ({ title, peer, warm, cold }: Row) => [
    title,
    String(peer.length || warm.length),
    ...[peer, warm, cold].map((values) => spread(values)),
    ...[warm, cold].map((ours) => times(ratioOf(peer, ours))),
  ];
  const counted = rows.filter(({ fault }) => !fault);
  const isTask = ({ kind }: Row) => kind === "tools";
  const [tasks, others] = [counted.filter(isTask), counted.filter((row) => !isTask(row))];
  const means = (["warm", "cold"] as const).map((start) =>
    times(geometricMean(ratiosOf(rows, "tools", start))),
  );
  return table([
    ["Task", "Runs", "Peer", "Ours, warm", "Ours, cold", "Faster, warm", "Faster, cold"],
    ...tasks.map(cells),
    [
      `Geometric mean, ${ratiosOf(rows, "tools", "warm").length} of ${rows.filter(isTask).length} tasks`,
      "",
      "",
      "",
      "",
      ...means,
    ],
    ...others.map(cells),
  ]);
}

function costTable(results: Results): string {
  const { visit, peerVisit } = results;
  const both = (title: string, cell: (runs: Run[]) => string) => {
    const { peer, ours } = runsOf(results);
    return [title, ...[peer, ours].map((runs) => (runs.length > 0 ? cell(runs) : "-"))];
  };
  const stages = Object.entries(visit.stages);
  const cost = (ms: number, mebibytes: number) => `${spread([ms])}, peak ${spread([mebibytes], "MiB")}`;
  const total = cost(
    stages.reduce((sum, [, { ms }]) => sum + ms, 0),
    Math.max(...stages.map(([, { peakMiB }]) => peakMiB)),
  );
  return table([
    ["Cost", "Peer", "Ours"],
    both("Load from disk", (runs) => spread(runs.map(({ loadMs }) => loadMs))),
    both("Peak process memory", (runs) =>
      spread(
        runs.map(({ processMiB }) => processMiB),
        "MiB",
      ),
    ),
    both("The page's longest task", (runs) => {
      const longest = Math.max(...runs.map(({ longestTaskMs }) => longestTaskMs));
      return longest ? spread([longest], "ms") : "under 50 ms";
    }),
    ["A first visit, on loopback", peerVisit ? cost(peerVisit.loadMs, peerVisit.processMiB) : "-", total],
    ...stages.map(([name, { ms, peakMiB }]) => [`Its ${STAGES[name] ?? name}`, "-", cost(ms, peakMiB)]),
    ["Process memory before it", "-", spread([visit.idleMiB], "MiB")],
    [
      "Stop to the run's end",
      "-",
      spread(
        visit.stops.map(({ runMs }) => runMs),
        "ms",
      ),
    ],
    [
      "Stop to an idle worker",
      "-",
      spread(
        visit.stops.map(({ workerMs }) => workerMs),
        "ms",
      ),
    ],
  ]);
}

/** For comparison with our own passes, which `bench:passes` times. */
function peerPasses(results: Results): string[] {
  const firsts = runsOf(results, "one-call").peer.map(({ turns }) => turns[0]!.prompts[0]!);
  if (firsts.length === 0) return [];
  const reading = spread(
    firsts.map(({ tokens, readMs }) => (1000 * tokens!) / readMs!),
    "tokens/s",
  );
  const writing = spread(
    firsts.map(({ tokenMs }) => tokenMs!),
    "ms",
  );
  return [
    `The peer reads a prompt of ${firsts[0]!.tokens} tokens at ${reading}, and then takes ${writing} a token.`,
  ];
}

export function markdown(results: Results): string {
  const rows = rowsOf(results);
  const wrong = rows.flatMap(({ title, fault }) => (fault ? `- ${title}: ${fault}` : []));
  return `${[
    `${caption(results)}. Each figure is a median, with the lowest and the highest in brackets.`,
    taskTable(rows),
    ...(wrong.length > 0 ? ["Not counted, because we got them wrong:", wrong.join("\n")] : []),
    ...results.samples.flatMap(({ task, peerError }) =>
      peerError ? `The peer has no time for ${task}. ${peerError}` : [],
    ),
    costTable(results),
    ...peerPasses(results),
    table([["Measure", "Target", "Measured", "Met"], ...verdicts(results)]),
  ].join("\n\n")}\n`;
}
