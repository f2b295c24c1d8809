import { css } from "lit";

/** The messages and the composer. */
export const CONVERSATION = css`
  /* Laid out from the end, so that it keeps to the newest words unless the visitor has scrolled away. */
  .scroller {
    display: flex;
    flex-direction: column-reverse;
  }
  .thread {
    display: flex;
    flex: 1 0 auto;
    flex-direction: column;
    padding: 8px 16px 12px;
  }
  .exchange {
    display: flex;
    flex-direction: column;
    gap: 8px;
    margin-block-start: 10px;
  }

  [part="welcome"] {
    margin: auto;
    padding: 8px 16px;
    text-align: center;
    color: var(--soft);
    text-wrap: balance;
  }
  [part="welcome"] h3 {
    margin-block-end: 4px;
    font-size: 20px;
    letter-spacing: -0.01em;
    color: var(--ink);
  }
  .emblem {
    display: grid;
    place-items: center;
    inline-size: 52px;
    block-size: 52px;
    margin: 0 auto 12px;
    border-radius: 50%;
    color: var(--accent);
    background: var(--tint);
  }
  .emblem .icon {
    inline-size: 28px;
  }
  .screen:has(.setup) .emblem {
    display: none;
  }

  .said {
    position: relative;
    display: flex;
  }
  [part~="message"],
  .working {
    max-inline-size: 86%;
    padding: 9px 14px;
    border: 1px solid transparent;
    border-radius: calc(var(--radius) * 0.9);
    background: var(--well);
  }
  [part~="message"] {
    text-align: start;
    white-space: pre-wrap;
  }
  .said:has([part~="user"]) {
    justify-content: end;
  }
  [part~="user"] {
    color: var(--on-accent);
    background: var(--accent);
  }
  [part="caption"] {
    margin: -4px 6px 0;
    font-size: 12px;
    color: var(--soft);
  }

  .working {
    display: flex;
    align-self: start;
    gap: 4px;
    margin-block-start: 8px;
    padding-block: 16px;
  }
  .working i {
    inline-size: 7px;
    block-size: 7px;
    border-radius: 50%;
    background: var(--soft);
    animation: blink 1.2s infinite;
  }
  .working i:nth-child(2) {
    animation-delay: 0.15s;
  }
  .working i:nth-child(3) {
    animation-delay: 0.3s;
  }
  @keyframes blink {
    50% {
      opacity: 0.25;
    }
  }
  [part="error"],
  .stopped {
    display: flex;
    align-items: center;
    justify-content: space-between;
    gap: 12px;
    margin-block-start: 10px;
    padding: 8px;
    padding-inline-start: 14px;
    border-radius: calc(var(--radius) * 0.7);
    font-size: 14px;
    background: var(--well);
  }
  [part="error"] {
    background: color-mix(in srgb, var(--bad) 10%, var(--paper));
  }

  .suggestions {
    display: flex;
    flex-wrap: wrap;
    gap: 6px;
    padding: 4px 16px 10px;
  }
  [part="suggestion"] {
    padding: 6px 12px;
    border: 1px solid var(--line);
    border-radius: calc(var(--radius) * 0.85);
    font-size: 13.5px;
    text-align: start;
  }
  [part="suggestion"]:hover {
    border-color: var(--accent);
    background: var(--tint);
  }

  [part="composer"] {
    display: flex;
    align-items: end;
    gap: 4px;
    margin-inline: 16px;
    padding: 5px;
    border: 1px solid color-mix(in srgb, var(--ink) 24%, var(--paper));
    border-radius: calc(var(--radius) * 1.2);
  }
  [part="composer"]:has(textarea:focus) {
    border-color: var(--accent);
    outline: 3px solid color-mix(in srgb, var(--accent) 16%, transparent);
  }
  /* An unseen copy of the draft gives the box its height. */
  .draft {
    position: relative;
    flex: 1;
    min-inline-size: 0;
  }
  .draft::after,
  textarea {
    box-sizing: border-box;
    display: block;
    max-block-size: 124px;
    padding: 7px 11px;
    /* iOS zooms in on smaller text. */
    font: inherit;
    font-size: 16px;
    line-height: 22px;
    white-space: pre-wrap;
  }
  .draft::after {
    content: attr(data-text) " ";
    overflow: hidden;
    visibility: hidden;
  }
  textarea {
    position: absolute;
    inline-size: 100%;
    block-size: 100%;
    border: 0;
    outline: 0 !important;
    color: inherit;
    background: none;
    resize: none;
    scrollbar-width: thin;
  }
  ::placeholder {
    color: var(--soft);
  }
  [part="send"],
  [part="stop"] {
    color: var(--on-accent);
    background: var(--accent);
  }
  [part="send"]:disabled {
    color: var(--soft);
    background: var(--well);
    opacity: 1;
  }
  [part="stop"] {
    color: var(--paper);
    background: var(--ink);
  }
  [part="footnote"] {
    padding: 7px 16px 9px;
    font-size: 11.5px;
    text-align: center;
    color: var(--soft);
  }
`;
