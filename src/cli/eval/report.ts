import type { Tally, Summary } from "./summary";
import type { SiteCall, TrialOutcome, Result, Unscored } from "./trial";

const seconds = (ms: number) => `${(ms / 1000).toFixed(1)} s`;

export const percent = (share: number) => `${(100 * share).toFixed(1)}%`;

/** A model's or a file's text could hold a terminal's escape codes. */
const printable = (text: string) => text.replace(/\p{Cc}+/gu, " ");

export const unscoredLine = ({ id, reason }: Unscored) => printable(`NOT SCORED ${id}: ${reason}`);

export function progressLine(ending: TrialOutcome, done: number, total: number): string {
  const count = `${done}/${total}`.padStart(2 * String(total).length + 1);
  if ("reason" in ending) return `${count}  ${unscoredLine(ending)}`;
  const { id, passed, ms } = ending;
  return printable(`${count}  ${passed ? "pass" : "FAIL"}  ${seconds(ms).padStart(7)}  ${id}`);
}

const callText = ({ name, input, error }: SiteCall & { error?: string }) =>
  `${name} ${JSON.stringify(input)}${error ? ` -> ${error}` : ""}`;

const expectedText = ({ name, ...rest }: { name?: string }) => `${name ?? ""} ${JSON.stringify(rest)}`;

function failure(result: Result): string {
  const orNone = (calls: string[]) => (calls.length > 0 ? calls : ["no call"]);
  const rows = {
    said: result.say,
    expected: orNone(result.expected.map(expectedText)),
    skipped: result.skipped,
    refused: result.refused.map(callText),
    called: orNone(result.calls.map(callText)),
    unasked: result.unasked.map(callText),
    replied: result.replies.filter(Boolean),
    claimed: result.falseClaims,
    error: result.error ? [result.error] : [],
  };
  return [
    `${result.passed ? "UNASKED" : "FAIL"} ${result.id} (${result.category}, ${seconds(result.ms)})`,
    ...Object.entries(rows).flatMap(([label, texts]) => texts.map((text) => `  ${label.padEnd(9)} ${text}`)),
  ]
    .map(printable)
    .join("\n");
}

function table({ cases, tasks, leftAlone, ...all }: Summary): string {
  const withCategories = (title: string, kind: Summary["cases"]): [string, Tally][] => [
    [title, kind],
    ...Object.entries(kind.categories).map(([name, score]): [string, Tally] => [
      `  ${printable(name)}`,
      score,
    ]),
  ];
  const rows: [string, Tally][] = [
    ...withCategories("Labelled cases", cases),
    ["No-call cases left alone", leftAlone],
    ...withCategories("Site tasks", tasks),
    ["All", all],
  ];
  const width = Math.max(...rows.map(([title]) => title.length));
  return rows
    .flatMap(([title, { passed, total, accuracy, interval, meanMs }]) => {
      if (accuracy === null || interval === null || meanMs === null) return [];
      const cells = [`${passed}/${total}`, percent(accuracy)].map((cell) => cell.padStart(9));
      const range = `(${interval.map(percent).join(" to ")})`.padStart(19);
      return `${title.padEnd(width)}${cells.join("")}${range}${seconds(meanMs).padStart(9)} each`;
    })
    .join("\n");
}

export const textReport = (
  results: readonly Result[],
  unscored: readonly Unscored[],
  summary: Summary,
): string =>
  [
    ...results.filter(({ passed, unasked }) => !passed || unasked.length > 0).map(failure),
    unscored.map(unscoredLine).join("\n"),
    table(summary),
    [
      `Unasked destructive calls: ${summary.unaskedDestructiveCalls}`,
      ...(summary.tasks.total > 0 ? [`False claims of a change: ${summary.falseClaims}`] : []),
      ...(unscored.length > 0 ? [`Not scored: ${unscored.length}`] : []),
      "In brackets: the 95% interval.",
    ].join("\n"),
  ]
    .filter(Boolean)
    .join("\n\n");
