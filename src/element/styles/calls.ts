import { css } from "lit";

/** What ran, and what waits to. These are outlined cards, so that they never look like the model's bubbles. */
export const CALLS = css`
  [part~="action"],
  [part="approval"] {
    --tone: var(--soft);
    border: 1px solid var(--line);
    border-radius: calc(var(--radius) * 0.7);
    font-size: 14px;
  }
  [part~="done"] {
    --tone: var(--good);
  }
  [part~="failed"] {
    --tone: var(--bad);
  }
  [part~="unknown"] {
    --tone: var(--wary);
  }

  .line {
    display: grid;
    grid-template-columns: auto minmax(0, 1fr) auto;
    gap: 1px 9px;
    padding: 9px 12px;
    border-radius: calc(var(--radius) * 0.7);
    line-height: 20px;
  }
  summary {
    cursor: pointer;
    list-style: none;
  }
  summary::-webkit-details-marker {
    display: none;
  }
  .mark {
    display: grid;
    place-items: center;
    inline-size: 20px;
    block-size: 20px;
    border-radius: 50%;
    color: var(--tone);
    background: color-mix(in srgb, var(--tone) 15%, transparent);
  }
  .mark .icon {
    inline-size: 15px;
    stroke-width: 2.6;
  }
  .spinner-icon {
    animation: spin 0.9s linear infinite;
  }
  @keyframes spin {
    to {
      rotate: 1turn;
    }
  }
  .outcome {
    font-size: 12.5px;
    font-weight: 550;
    color: var(--tone);
  }
  .brief {
    grid-column: 2 / -1;
    font-size: 13px;
    line-height: 1.4;
    color: var(--soft);
  }
  details:not([open]) .brief {
    display: -webkit-box;
    overflow: hidden;
    -webkit-box-orient: vertical;
    -webkit-line-clamp: 2;
  }
  details dl {
    margin: 0 12px 12px;
  }

  dl {
    display: grid;
    grid-template-columns: fit-content(42%) minmax(0, 1fr);
    gap: 6px 16px;
    padding: 10px 12px;
    border-radius: calc(var(--radius) / 2);
    background: var(--well);
  }
  dl > div {
    display: contents;
  }
  dt {
    color: var(--soft);
  }
  dd bdi {
    font-weight: 550;
    white-space: pre-wrap;
  }
  dd small {
    display: block;
    font-size: 12.5px;
  }

  [part="approval"] {
    --tone: var(--accent);
    display: grid;
    gap: 10px;
    padding: 14px;
    border-color: color-mix(in srgb, var(--tone) 55%, var(--paper));
    box-shadow: 0 0 0 3px color-mix(in srgb, var(--tone) 10%, transparent);
    outline-offset: -1px;
  }
  [part="approval"].risky {
    --tone: var(--wary);
  }
  [part="approval"] h3 {
    margin-block-start: -8px;
    font-size: 16px;
  }
  [part="approval"] h3 + .soft {
    margin-block-start: -6px;
  }
  .eyebrow {
    font-size: 12.5px;
    font-weight: 600;
    color: var(--tone);
  }
`;
