import { spread, table } from "../format";
import { buildLibrary } from "../library";
import { withSite } from "../site";
import { callExport, inTab, type Site } from "../tab";
import { SMALL, type Sizes } from "./inputs";
import { nodeRows } from "./node";
import type { Timing } from "./page";

const LARGE: Sizes = {
  tools: 1000,
  messages: 600,
  "result characters": 1e6,
  "reply tokens": 2000,
  links: 1000,
};
const OF_A_CHAT = ["tools", "messages", "result characters", "reply tokens"] as const;
const HEADS = ["What", "Small input", "Time", "Large input", "Time"];

const cell = ({ ms, longestTaskMs }: Timing) =>
  spread([ms], "ms") + (longestTaskMs ? `, longest task ${spread([longestTaskMs], "ms")}` : "");

function row(what: string, input: keyof Sizes, small: Timing, large: Timing): string[] {
  const size = (sizes: Sizes) => `${sizes[input].toLocaleString("en")} ${input}`;
  return [what, size(SMALL), cell(small), size(LARGE), cell(large)];
}

async function pageReport(site: Site): Promise<string> {
  /** Each time is a first run in a new tab, with everything small but `input`. */
  const measure = <T = Timing>(name: string, input?: keyof Sizes) =>
    inTab(site, (page) =>
      callExport<T>(page, "width", name, { ...SMALL, ...(input && { [input]: LARGE[input] }) }),
    );
  const element = (input?: keyof Sizes) =>
    measure<Record<"paint" | "open" | "reply", Timing>>("element", input);
  // The browser's own start, and its first fonts, are no part of any time.
  await element();

  const rows = [HEADS];
  for (const [name, what] of Object.entries({ run: "`run()`", chat: "`createChat`" })) {
    const small = await measure(name);
    for (const input of OF_A_CHAT) rows.push(row(what, input, small, await measure(name, input)));
  }
  const small = await element();
  for (const input of [...OF_A_CHAT, "links"] as const) {
    const large = await element(input);
    if (input === "links") rows.push(row("Element, first paint", input, small.paint, large.paint));
    if (["tools", "messages", "links"].includes(input))
      rows.push(row("Element, opening", input, small.open, large.open));
    rows.push(row("Element, a reply", input, small.reply, large.reply));
  }
  const overheadMs = await measure<number>("promptApi");
  return `${table(rows)}\n\nThe Prompt API provider adds ${overheadMs.toFixed(1)} ms to a bare session's message.\n`;
}

const library = buildLibrary();
const site = {
  scripts: { width: "bench/width/page.ts" },
  bundling: { alias: library.alias },
  folders: { library: library.folder },
  // Isolation gives the page a finer clock.
  isolated: true,
  program: "shell",
} as const;
console.log(await withSite(site, (browser, origin) => pageReport({ browser, origin })));
console.log(table([HEADS, ...(await nodeRows(library.folder))]));
