import { parseArgs } from "node:util";
import { buildLibrary } from "../library";
import { table, times } from "../report";
import { withSite } from "../site";
import { callExport, inTab, type Site } from "../tab";
import type { Input, Timing } from "./page";

const { values: options } = parseArgs({ options: { json: { type: "boolean", default: false } } });

const SIZES: [Input, number][] = [
  ["tools", 1000],
  ["messages", 600],
  ["result characters", 1_000_000],
];

async function measure(site: Site) {
  const inNewTab = <T>(name: string, ...args: unknown[]) =>
    inTab(site, (page) => callExport<T>(page, "width", name, ...args));
  const runs = [];
  for (const [input, size] of SIZES) {
    const half = await inNewTab<Timing>("wideRun", input, size / 2);
    const full = await inNewTab<Timing>("wideRun", input, size);
    runs.push({ input, size, half, full, growth: full.medianMs / half.medianMs });
  }
  const { adapter, bare } = await inNewTab<Record<"adapter" | "bare", Timing>>("promptApi");
  return { runs, promptApi: { adapter, bare, overheadMs: adapter.medianMs - bare.medianMs } };
}

const report = await withSite(
  {
    scripts: { width: "bench/overhead/page.ts" },
    bundling: { alias: buildLibrary().alias },
    folders: {},
    // Isolation gives the page a finer clock.
    isolated: true,
    program: "shell",
  },
  (browser, origin) => measure({ browser, origin }),
);

const ms = (value: number) => `${value.toFixed(1)} ms`;
const cells = ({ firstMs, medianMs }: Timing) => [ms(firstMs), ms(medianMs)];
const { runs, promptApi } = report;
const rows = [
  ["", "first run", "median", "change"],
  ...runs.flatMap(({ input, size, half, full, growth }) => [
    [`${(size / 2).toLocaleString("en")} ${input}`, ...cells(half), ""],
    [`${size.toLocaleString("en")} ${input}`, ...cells(full), times(growth)],
  ]),
  ["Prompt API, a bare session", ...cells(promptApi.bare), ""],
  ["Prompt API, through the adapter", ...cells(promptApi.adapter), ms(promptApi.overheadMs)],
];
console.log(options.json ? JSON.stringify(report, null, 2) : table(rows));
