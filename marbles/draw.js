const [LABEL, COLUMN, PILL, MARGIN] = [120, 116, 20, 12];

const STYLE = `<style>
text { font: 12px system-ui, sans-serif; fill: #1f2328; text-anchor: middle; dominant-baseline: central }
.label { text-anchor: start; font-weight: 600 }
.grid { stroke: #e4e7eb }
.line { stroke: #8c959f }
.end { stroke: #1f2328; stroke-width: 2 }
.value { fill: #ddf4ff; stroke: #0969da }
.window { fill: #ffd8b5; stroke: #bc4c00 }
</style>`;

/** An expectation holds either notifications or subscription windows. */
const framesOf = ({ frame, subscribedFrame, unsubscribedFrame }) =>
  [frame, subscribedFrame, unsubscribedFrame].filter(Number.isFinite);

const line = (kind, x1, y1, x2, y2) => `<line class="${kind}" x1="${x1}" y1="${y1}" x2="${x2}" y2="${y2}"/>`;
const box = (kind, x, y, width, height) =>
  `<rect class="${kind}" x="${x}" y="${y - height / 2}" width="${width}" height="${height}" rx="5"/>`;
const text = (x, y, words, kind = "word") => `<text class="${kind}" x="${x}" y="${y}">${words}</text>`;

/** Values of one frame are stacked in their order. Returns the shapes, and the height of the tallest stack. */
function drawRow({ label, events, nameOf }, y, xOf, right) {
  const stacks = new Map();
  const shapes = events.flatMap(({ frame, notification, subscribedFrame, unsubscribedFrame }) => {
    if (!notification) {
      const [from, to] = [xOf(subscribedFrame), xOf(unsubscribedFrame) ?? right];
      return box("window", from, y, to - from, PILL / 2);
    }
    const [x, above] = [xOf(frame), stacks.get(frame) ?? 0];
    if (notification.kind === "C") {
      const at = above ? x + COLUMN / 2 : x;
      return line("end", at, y - PILL / 2, at, y + PILL / 2);
    }
    stacks.set(frame, above + 1);
    const name = notification.kind === "E" ? "fails" : nameOf(notification.value);
    const middle = y + above * PILL;
    return [box("value", x - COLUMN / 2 + 4, middle, COLUMN - 8, PILL - 2), text(x, middle, name)];
  });
  return {
    shapes: [text(MARGIN, y, label, "label"), line("line", LABEL, y, right, y), ...shapes],
    height: Math.max(1, ...stacks.values()) * PILL,
  };
}

/** Draws asserted frames as SVG. Each frame in which something happens gets a column, so time is not to scale. */
export function draw(rows) {
  const frames = [...new Set(rows.flatMap(({ events }) => events.flatMap(framesOf)))].sort((a, b) => a - b);
  const columns = new Map(frames.map((frame, at) => [frame, LABEL + (at + 0.5) * COLUMN]));
  const right = LABEL + frames.length * COLUMN + MARGIN;
  let y = 2 * PILL + MARGIN;
  const body = rows.flatMap((row) => {
    const { shapes, height } = drawRow(row, y, (frame) => columns.get(frame), right);
    y += height + MARGIN;
    return shapes;
  });
  const axis = [...columns].flatMap(([frame, x]) => [
    text(x, PILL, `${frame} ms`),
    line("grid", x, PILL + MARGIN, x, y - MARGIN),
  ]);
  const width = right + MARGIN;
  return [
    `<svg xmlns="http://www.w3.org/2000/svg" width="${width}" height="${y}" viewBox="0 0 ${width} ${y}">`,
    STYLE,
    '<rect width="100%" height="100%" rx="6" fill="#fff"/>',
    ...axis,
    ...body,
    "</svg>\n",
  ].join("\n");
}
