import { css } from "lit";

/** The frame, its header, and what its screens share. */
export const PANEL = css`
  [part="panel"] {
    position: absolute;
    inset-block-end: 70px;
    inset-inline-end: 0;
    display: flex;
    flex-direction: column;
    inline-size: min(var(--local-agent-width, 400px), 100vw - 40px);
    block-size: min(var(--local-agent-height, 660px), 100dvh - 90px - var(--local-agent-offset, 20px));
    overflow: hidden;
    border: 1px solid var(--line);
    border-radius: var(--radius);
    outline: 0;
    background: var(--paper);
    box-shadow:
      0 2px 8px #0000000f,
      0 18px 56px #0003;
    overflow-wrap: anywhere;
    animation: rise 0.2s ease-out;
  }
  @keyframes rise {
    from {
      opacity: 0;
      translate: 0 12px;
    }
  }
  :host([inline]) [part="panel"] {
    position: relative;
    inset: 0;
    inline-size: 100%;
    block-size: 100%;
    box-shadow: none;
    animation: none;
  }

  /* A sheet, which leaves in view some of the page that the assistant works on. */
  @media (width < 520px), (height < 520px) {
    :host(:not([inline])) [part="panel"] {
      position: fixed;
      inset-block-end: 0;
      inline-size: min(100%, 520px);
      block-size: min(100dvh, max(78dvh, 480px));
      padding-block-end: env(safe-area-inset-bottom);
      border-width: 1px 0 0;
      border-end-start-radius: 0;
      border-end-end-radius: 0;
      box-shadow: 0 -8px 48px #0004;
    }
    [part="panel"]:not([hidden]) + .dock {
      display: none;
    }
  }

  [part="header"] {
    display: flex;
    align-items: center;
    gap: 2px;
    padding: 12px;
    border-block-end: 1px solid var(--line);
  }
  [part="avatar"],
  [part="send"],
  [part="stop"],
  .tool {
    display: grid;
    flex: none;
    place-items: center;
    inline-size: 36px;
    block-size: 36px;
    border-radius: 50%;
  }
  [part="avatar"] {
    margin-inline-start: 4px;
    overflow: hidden;
    color: var(--on-accent);
    background: var(--accent);
  }
  .spark-icon,
  .stop-icon {
    fill: currentColor;
  }
  .tool {
    color: var(--soft);
  }
  .tool:hover {
    color: var(--ink);
    background: var(--well);
  }
  .titles {
    flex: 1;
    min-inline-size: 0;
    margin-inline: 8px;
    line-height: 1.3;
  }
  h2,
  h3,
  b,
  legend {
    font-size: 1em;
    font-weight: 600;
  }
  [part="status"] {
    font-size: 12.5px;
    color: var(--soft);
  }
  [data-state="ready"] [part="status"]::before {
    content: "";
    display: inline-block;
    inline-size: 7px;
    block-size: 7px;
    margin-block-end: 1px;
    margin-inline-end: 6px;
    border-radius: 50%;
    background: #2fb36b;
  }

  .screen {
    display: flex;
    flex: 1;
    flex-direction: column;
    min-block-size: 0;
  }
  .scroller,
  .sheet {
    flex: 1;
    overflow-y: auto;
    overscroll-behavior: contain;
    scrollbar-width: thin;
    outline-offset: -2px;
  }
  .soft,
  small {
    font-size: 13.5px;
    color: var(--soft);
  }
  .unseen {
    position: absolute;
    inline-size: 1px;
    block-size: 1px;
    overflow: hidden;
    clip-path: inset(50%);
    white-space: nowrap;
  }

  .buttons {
    display: flex;
    gap: 8px;
  }
  .buttons > * {
    flex: 1;
  }
  .primary,
  .quiet {
    min-block-size: 40px;
    padding: 6px 14px;
    border: 1px solid var(--line);
    border-radius: calc(var(--radius) / 2);
    font-size: 14px;
    font-weight: 550;
    background: var(--paper);
    overflow-wrap: normal;
  }
  .quiet:enabled:hover {
    background: var(--well);
  }
  .primary {
    border-color: transparent;
    color: var(--on-accent);
    background: var(--accent);
  }
  .primary:hover {
    background: color-mix(in srgb, var(--accent) 86%, var(--ink));
  }
  :disabled {
    cursor: default;
    opacity: 0.45;
  }

  /* A sentence reads in its own direction, and lines up with the page's. */
  :is(h2, h3, p, dt, b, small, .brief, .size, .facts span, button):not([dir], [part="status"]),
  ::placeholder {
    unicode-bidi: plaintext;
  }
  [part="panel"]:dir(rtl) {
    text-align: right;
  }
  .back-icon:dir(rtl) {
    scale: -1 1;
  }
`;
