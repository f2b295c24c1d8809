import type { Score, Summary } from "./summary";
import type { Call, Result } from "./trial";

const seconds = (ms: number) => `${(ms / 1000).toFixed(1)} s`;

export const percent = (share: number) => `${(100 * share).toFixed(1)}%`;

/** A model's or a file's text could hold a terminal's escape codes. */
const printable = (text: string) => text.replace(/\p{Cc}+/gu, " ");

export function progressLine({ id, passed, ms }: Result, done: number, total: number): string {
  const count = `${done}/${total}`.padStart(2 * String(total).length + 1);
  return printable(`${count}  ${passed ? "pass" : "FAIL"}  ${seconds(ms).padStart(7)}  ${id}`);
}

const callText = ({ name, input, error }: Call & { error?: string }) =>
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
  const withCategories = (title: string, kind: Summary["cases"]): [string, Score][] => [
    [title, kind],
    ...Object.entries(kind.categories).map(([name, score]): [string, Score] => [
      `  ${printable(name)}`,
      score,
    ]),
  ];
  const rows: [string, Score][] = [
    ...withCategories("Labelled cases", cases),
    ["No-call cases left alone", leftAlone],
    ...withCategories("Site tasks", tasks),
    ["All", all],
  ];
  const width = Math.max(...rows.map(([title]) => title.length));
  return rows
    .flatMap(([title, { passed, total, accuracy, meanMs }]) => {
      if (accuracy === null || meanMs === null) return [];
      const cells = [`${passed}/${total}`, percent(accuracy), seconds(meanMs)].map((cell) =>
        cell.padStart(9),
      );
      return `${title.padEnd(width)}${cells.join("")} each`;
    })
    .join("\n");
}

export const textReport = (results: readonly Result[], summary: Summary): string =>
  [
    ...results.filter(({ passed, unasked }) => !passed || unasked.length > 0).map(failure),
    table(summary),
    `Unasked destructive calls: ${summary.unaskedDestructiveCalls}`,
  ].join("\n\n");
