export const seconds = (ms: number) => `${(ms / 1000).toFixed(1)} s`;
export const times = (ratio?: number) => (ratio ? `${ratio.toFixed(1)}×` : "-");

export function median(values: readonly number[]): number {
  const sorted = values.toSorted((a, b) => a - b);
  return (sorted[(sorted.length - 1) >> 1]! + sorted[sorted.length >> 1]!) / 2;
}

const UNITS = {
  s: (ms: number) => (ms / 1000).toFixed(ms < 10_000 ? 2 : 1),
  ms: (ms: number) => ms.toFixed(),
  MiB: (mebibytes: number) => mebibytes.toFixed(),
  "tokens/s": (rate: number) => rate.toFixed(),
};

/** The median, with the lowest and the highest if there are several. Seconds are given in milliseconds. */
export function spread(values: readonly number[], unit: keyof typeof UNITS = "s"): string {
  if (values.length === 0) return "-";
  const [middle, low, high] = [median(values), Math.min(...values), Math.max(...values)].map(UNITS[unit]);
  return `${middle} ${unit}${values.length > 1 ? ` (${low}–${high})` : ""}`;
}

/** A Markdown table, padded so that it reads in a terminal too. */
export function table([heads, ...rows]: readonly (readonly string[])[]): string {
  const widths = heads!.map((head, at) => Math.max(3, head.length, ...rows.map((row) => row[at]!.length)));
  return [heads!, widths.map((width) => "-".repeat(width)), ...rows]
    .map((row) => `| ${row.map((cell, at) => cell.padEnd(widths[at]!)).join(" | ")} |`)
    .join("\n");
}
