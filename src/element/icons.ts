import { html } from "lit";

/** Strokes on a grid of 24. */
const PATHS = {
  chat: "M12 3.5c-5 0-9 3.5-9 8 0 2.1.9 4 2.4 5.4L4.5 20.5l4.2-1.5c1 .3 2.1.5 3.3.5 5 0 9-3.5 9-8s-4-8-9-8zM8.5 12.5c1.8 2 5.2 2 7 0",
  spark: "M12 4c.6 4.8 3.2 7.4 8 8-4.8.6-7.4 3.2-8 8-.6-4.8-3.2-7.4-8-8 4.8-.6 7.4-3.2 8-8z",
  down: "M6 9.5l6 6 6-6",
  back: "M14.5 6l-6 6 6 6",
  cross: "M7 7l10 10M17 7L7 17",
  check: "M6 12.5l4 4 8-9",
  question: "M9 9a3 3 0 1 1 4.5 2.6c-1 .6-1.5 1.2-1.5 2.2M12 17.5v.01",
  warning: "M12 6.5v7M12 17.5v.01",
  minus: "M7 12h10",
  spinner: "M12 5a7 7 0 1 1-7 7",
  send: "M12 19V5M6 11l6-6 6 6",
  stop: "M7 7h10v10H7z",
  download: "M12 4v11M7.5 10.5l4.5 4.5 4.5-4.5M5 19.5h14",
  lock: "M6 11h12v9H6zM8.5 11V8a3.5 3.5 0 0 1 7 0v3",
  clear: "M4.5 7h15M9.5 7V4.5h5V7M6.5 7l.8 12.5h9.4L17.5 7",
  settings: "M4 8h9M17 8h3M4 16h3M11 16h9M13 8a2 2 0 1 0 4 0 2 2 0 1 0-4 0M7 16a2 2 0 1 0 4 0 2 2 0 1 0-4 0",
  code: "M8.5 7.5L4 12l4.5 4.5M15.5 7.5L20 12l-4.5 4.5",
};

export type IconName = keyof typeof PATHS;

export const icon = (name: IconName) =>
  html`<svg class="icon ${name}-icon" viewBox="0 0 24 24" aria-hidden="true"><path d=${PATHS[name]} /></svg>`;
