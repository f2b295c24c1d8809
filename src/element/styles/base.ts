import { css } from "lit";

/** The theme and the launcher. Every colour follows the page's `color-scheme`. */
export const BASE = css`
  :host {
    position: fixed;
    inset-block-end: var(--local-agent-offset, 20px);
    inset-inline-end: var(--local-agent-offset, 20px);
    z-index: 2147483000;
  }
  :host([inline]) {
    display: block;
    position: static;
    block-size: 600px;
  }
  :host([hidden]),
  [hidden] {
    display: none !important;
  }

  .root {
    /* The page's own text styles would otherwise be inherited. */
    all: initial;
    color-scheme: inherit;
    visibility: inherit;
    display: block;
    block-size: 100%;
    --accent: var(--local-agent-accent, light-dark(#4f46e5, #a5b0ff));
    --on-accent: var(--local-agent-on-accent, light-dark(#fff, #15162b));
    --paper: var(--local-agent-background, light-dark(#fff, #1b1c22));
    --ink: var(--local-agent-text, light-dark(#191a20, #f0f1f5));
    --radius: var(--local-agent-radius, 20px);
    --soft: color-mix(in srgb, var(--ink) 68%, var(--paper));
    --line: color-mix(in srgb, var(--ink) 13%, var(--paper));
    --well: color-mix(in srgb, var(--ink) 6%, var(--paper));
    --tint: color-mix(in srgb, var(--accent) 9%, var(--paper));
    --good: light-dark(#12733f, #6fdca0);
    --bad: light-dark(#b9251c, #ffa199);
    --wary: light-dark(#8f5400, #f7c566);
    color: var(--ink);
    font: 15px/1.45 var(--local-agent-font, system-ui, sans-serif);
    -webkit-font-smoothing: antialiased;
  }

  * {
    box-sizing: border-box;
    margin: 0;
  }
  button {
    padding: 0;
    border: 0;
    font: inherit;
    color: inherit;
    background: none;
    cursor: pointer;
    touch-action: manipulation;
    transition: 0.15s;
    transition-property: background-color, border-color, scale;
  }
  :focus-visible {
    outline: 2px solid var(--accent);
    outline-offset: 2px;
  }
  .icon {
    display: block;
    flex: none;
    inline-size: 20px;
    fill: none;
    stroke: currentColor;
    stroke-width: 1.8;
    stroke-linecap: round;
    stroke-linejoin: round;
  }

  .dock {
    display: flex;
    align-items: center;
    justify-content: end;
  }
  [part="launcher"] {
    position: relative;
    display: grid;
    place-items: center;
    inline-size: 56px;
    block-size: 56px;
    border: 1px solid transparent;
    border-radius: 50%;
    color: var(--on-accent);
    background: var(--accent);
    box-shadow:
      0 2px 6px #0002,
      0 8px 24px #0003;
  }
  [part="launcher"]:hover {
    scale: 1.06;
  }
  [part="launcher"] .icon {
    inline-size: 28px;
  }
  [part="notice"] {
    display: block;
    margin-inline-end: 10px;
    padding: 8px 14px;
    border: 1px solid var(--line);
    border-radius: var(--radius);
    font-size: 14px;
    font-weight: 550;
    background: var(--paper);
    box-shadow: 0 4px 16px #0002;
  }
  .badge {
    position: absolute;
    inset-block-start: -2px;
    inset-inline-end: -2px;
    inline-size: 17px;
    block-size: 17px;
    border: 2px solid var(--paper);
    border-radius: 50%;
    background: #e5484d;
  }

  @media (prefers-reduced-motion: reduce) {
    *,
    ::after {
      animation: none !important;
      transition: none !important;
    }
  }
  @media print {
    :host {
      display: none;
    }
  }
`;
