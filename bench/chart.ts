import { median, seconds, times } from "./format";
import { caption, ratioOf, rowsOf, type Results, type Row } from "./results";

const [WIDTH, LEFT, LONGEST_BAR, BAR, GAP, TOP] = [760, 190, 440, 16, 14, 78];

const SERIES = {
  peer: { color: "#8c959f", name: "@browser-ai/transformers-js" },
  cold: { color: "#d4760a", name: "local-agent, nothing cached" },
  warm: { color: "#0969da", name: "local-agent, prefix cached" },
};

const escaped = (content: string) => content.replaceAll("&", "&amp;").replaceAll("<", "&lt;");
const text = (x: number, y: number, content: string, more = "") =>
  `<text x="${x.toFixed()}" y="${y}"${more}>${escaped(content)}</text>`;
const box = (x: number, y: number, width: number, fill: string) =>
  `<rect x="${x}" y="${y}" width="${width.toFixed(1)}" height="${BAR - 3}" fill="${fill}"/>`;

interface Bar {
  readonly series: keyof typeof SERIES;
  readonly ms: number;
  readonly note: string;
}

function barsOf(row: Row): Bar[] {
  if (row.fault) return [{ series: "cold", ms: 0, note: "answered wrongly, so not counted" }];
  const timed = (["peer", "cold", "warm"] as const).filter((series) => row[series].length > 0);
  return timed.map((series) => {
    const [ms, ratio] = [median(row[series]), series !== "peer" && ratioOf(row.peer, row[series])];
    return { series, ms, note: ratio ? `${seconds(ms)}, ${times(ratio)}` : seconds(ms) };
  });
}

export function chart(results: Results): string {
  const rows = rowsOf(results);
  const groups = rows.map(barsOf);
  const scale = LONGEST_BAR / Math.max(1, ...groups.flat().map(({ ms }) => ms));
  const topOf = (group: number) => TOP + groups.slice(0, group).flat().length * BAR + group * GAP;

  const legend = Object.values(SERIES).flatMap(({ color, name }, at) => [
    box(16 + at * 230, 44, BAR - 3, color),
    text(35 + at * 230, 55, name),
  ]);
  const bars = groups.flatMap((group, index) => [
    text(LEFT - 10, topOf(index) + 11, rows[index]!.title, ' text-anchor="end"'),
    ...group.flatMap(({ series, ms, note }, at) => [
      box(LEFT, topOf(index) + at * BAR, ms * scale, SERIES[series].color),
      text(LEFT + ms * scale + 6, topOf(index) + at * BAR + 11, note),
    ]),
  ]);
  const height = topOf(groups.length) + 24;
  return [
    `<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 ${WIDTH} ${height}" role="img" font-family="sans-serif" font-size="12" fill="#1f2328">`,
    `<title>Time to finish a task</title><rect width="100%" height="100%" fill="#fff"/>`,
    text(16, 28, "Time to finish a task", ' font-size="16" font-weight="bold"'),
    ...legend,
    ...bars,
    text(16, height - 12, `Medians. ${caption(results)}`, ' font-size="11" fill="#59636e"'),
    "</svg>\n",
  ].join("\n");
}
