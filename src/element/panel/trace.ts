import { html, nothing } from "lit";
import { distinctUntilChanged, filter, map, merge, scan, type Observable } from "rxjs";
import { toEvalCase, toTuningChat } from "../../chat";
import type { Diagnostic } from "../../types/diagnostic";
import type { CallTrace, GenerationTrace, TraceEvent } from "../../types/trace";
import type { ElementOptions } from "../options";
import type { LiveChat } from "./live-chat";

type Entry = TraceEvent | Diagnostic;

/** Each generation holds its whole prompt. */
const KEPT_ENTRIES = 200;

const time = (ms: number) => (ms < 1000 ? `${Math.round(ms)} ms` : `${(ms / 1000).toFixed(1)} s`);

const block = (name: string, text: string | undefined) =>
  text === undefined
    ? nothing
    : html`<h3>${name}</h3>
        <pre>${text}</pre>`;

const entry = (title: string, figure: string, body: unknown, isBad = false) => html`
  <details class="entry ${isBad ? "bad" : ""}">
    <summary><b>${title}</b><span>${figure}</span></summary>
    ${body}
  </details>
`;

function generation({
  step,
  purpose,
  provider,
  prompt,
  rendered,
  output,
  error,
  usage,
  firstTokenMs,
  ms,
}: GenerationTrace) {
  const figures = [
    provider,
    firstTokenMs !== undefined && `first token after ${time(firstTokenMs)}`,
    usage?.inputTokens !== undefined &&
      `${usage.inputTokens} tokens in (${usage.cachedInputTokens ?? 0} cached)`,
    usage?.outputTokens !== undefined && `${usage.outputTokens} out`,
  ];
  const body = html`<p class="soft">${figures.filter(Boolean).join(", ")}</p>
    ${block("Error", error)} ${block("Output", output)}
    ${block("Prompt", rendered ?? JSON.stringify(prompt, null, 2))}`;
  return entry(
    `Step ${step}: ${purpose === "step" ? "model" : `check of ${purpose}`}`,
    time(ms),
    body,
    !!error,
  );
}

const call = ({ name, input, outcome, result, ms }: CallTrace) =>
  entry(
    `${name}: ${outcome}`,
    time(ms),
    [block("Input", JSON.stringify(input, null, 2)), block("What the model read", result)],
    outcome !== "done",
  );

function describe(event: Entry) {
  if (event.type === "generation") return generation(event);
  if (event.type === "call") return call(event);
  const details = block("Diagnostic", JSON.stringify(event, null, 2));
  if (event.type === "timing") return entry(event.name, time(event.ms), details);
  return entry(event.type, "", details, event.type !== "device");
}

function download(name: string, text: string): void {
  const href = URL.createObjectURL(new Blob([text], { type: "text/plain" }));
  Object.assign(document.createElement("a"), { href, download: name }).click();
  URL.revokeObjectURL(href);
}

/** The view behind `debug`. It is for a site's developer, and so is in English whatever the page's language. */
export function trace({ adapter, chat, traces$ }: LiveChat, options: ElementOptions): Observable<unknown> {
  const saving = (name: string, write: typeof toEvalCase) => async () => {
    const page = { tools: await chat.tools(), instructions: options.instructions ?? undefined };
    download(name, `${write(chat.state$.getValue(), page).trimEnd()}\n`);
  };
  const draw = (entries: readonly Entry[]) => {
    const isEmpty = chat.state$.getValue().messages.length === 0;
    return html`<div class="sheet trace" role="group" tabindex="0" aria-label="Trace" lang="en" dir="ltr">
      <div class="buttons">
        <button class="quiet" ?disabled=${isEmpty} @click=${saving("case.jsonl", toEvalCase)}>
          Save as eval case
        </button>
        <button class="quiet" ?disabled=${isEmpty} @click=${saving("chat.txt", toTuningChat)}>
          Save for tuning
        </button>
      </div>
      <p class="soft">Both files record what the model did. Correct them to what it should have done.</p>
      ${entries.map(describe)}
    </div>`;
  };
  // A generation's own entry has its time.
  const diagnostics$ = adapter.diagnostics$.pipe(
    filter((each) => each.type !== "timing" || each.name !== "generation"),
  );
  return merge(
    traces$,
    diagnostics$,
    chat.messages$.pipe(
      map(({ length }) => length === 0),
      distinctUntilChanged(),
    ),
  ).pipe(
    scan((entries: Entry[], event) => {
      if (typeof event === "boolean") return event ? [] : entries;
      return [...entries, event].slice(-KEPT_ENTRIES);
    }, []),
    map(draw),
  );
}
