import { css } from "lit";

/** The download's card, the settings and the trace. */
export const MODELS = css`
  .setup {
    display: flex;
    flex: 0 1 auto;
    flex-direction: column;
    gap: 10px;
    margin: 0 16px 12px;
    padding: 14px;
    overflow-y: auto;
    border: 1px solid var(--line);
    border-radius: calc(var(--radius) * 0.7);
    font-size: 14px;
    outline-offset: -1px;
  }
  .setup > * {
    flex: none;
  }
  .setup h3 {
    font-size: 15px;
  }
  .setup:last-child {
    margin-block-end: 16px;
  }
  .facts {
    display: grid;
    gap: 8px;
    padding: 0;
    font-size: 13.5px;
    color: var(--soft);
  }
  .facts li,
  .row {
    display: flex;
    align-items: start;
    gap: 10px;
  }
  .facts .icon {
    inline-size: 18px;
    color: var(--accent);
  }
  .row {
    justify-content: space-between;
    font-variant-numeric: tabular-nums;
  }
  .row b {
    flex: none;
  }
  .picker {
    position: relative;
  }
  .picker .icon {
    position: absolute;
    inset-block-start: 10px;
    inset-inline-end: 10px;
    pointer-events: none;
  }
  select {
    appearance: none;
    inline-size: 100%;
    min-block-size: 40px;
    padding-inline: 12px 36px;
    border: 1px solid var(--line);
    border-radius: calc(var(--radius) / 2);
    font: inherit;
    color: inherit;
    background: var(--paper);
    text-overflow: ellipsis;
  }
  .problem {
    color: var(--bad);
  }

  .bar {
    position: relative;
    overflow: hidden;
    border-radius: 3px;
  }
  progress {
    appearance: none;
    display: block;
    inline-size: 100%;
    block-size: 6px;
    border: 0;
    background: var(--line);
  }
  ::-webkit-progress-bar {
    background: none;
  }
  ::-webkit-progress-value {
    background: var(--accent);
    transition: inline-size 0.3s;
  }
  ::-moz-progress-bar {
    background: var(--accent);
  }
  /* It keeps moving through a stage that reports nothing. */
  .bar::after {
    content: "";
    position: absolute;
    inset: 0;
    background: linear-gradient(90deg, transparent 30%, #fff8, transparent 70%);
    animation: sweep 1.6s linear infinite;
  }
  @keyframes sweep {
    from {
      translate: -100%;
    }
    to {
      translate: 100%;
    }
  }

  .sheet,
  fieldset {
    display: flex;
    flex-direction: column;
    gap: 8px;
  }
  .sheet {
    padding: 16px;
    font-size: 14px;
  }
  fieldset {
    min-inline-size: 0;
    margin-block-end: 14px;
    padding: 0;
    border: 0;
  }
  legend {
    padding: 0 0 8px;
  }
  .model,
  .entry {
    border: 1px solid var(--line);
    border-radius: calc(var(--radius) * 0.6);
  }
  .model:has(:checked) {
    border-color: var(--accent);
  }
  .model label {
    display: grid;
    grid-template-columns: auto minmax(0, 1fr) auto;
    align-items: center;
    gap: 2px 10px;
    padding: 12px;
    cursor: pointer;
  }
  .model input {
    inline-size: 16px;
    block-size: 16px;
    accent-color: var(--accent);
  }
  .model small {
    grid-column: 2 / -1;
  }
  .size,
  .entry summary span {
    flex: none;
    font-size: 12.5px;
    color: var(--soft);
  }
  .link {
    margin-block: -8px 8px;
    margin-inline: 38px 12px;
    padding-block: 4px;
    font-size: 13.5px;
    font-weight: 550;
    color: var(--bad);
  }
  .link:enabled:hover {
    text-decoration: underline;
  }
  .removal {
    --accent: var(--bad);
    --on-accent: var(--paper);
    display: grid;
    gap: 10px;
    padding: 12px;
    border-block-start: 1px solid var(--line);
    outline: 0;
  }

  .trace {
    text-align: left;
  }
  .entry {
    padding-inline: 12px;
  }
  .entry[open] {
    padding-block-end: 12px;
  }
  .entry summary {
    display: flex;
    align-items: baseline;
    justify-content: space-between;
    gap: 12px;
    padding-block: 8px;
  }
  .entry.bad b {
    color: var(--bad);
  }
  .entry h3 {
    margin-block: 8px 4px;
    font-size: 12.5px;
  }
  pre {
    padding: 8px;
    border-radius: 6px;
    font:
      12px/1.45 ui-monospace,
      monospace;
    white-space: pre-wrap;
    background: var(--well);
  }
`;
