import { takeWhile, type Observable } from "rxjs";
import type { RunOptions } from "../../types/options";
import { currentWording, word, type Sentence } from "../../shared/wording";
import type { LocalProvider } from "../../types/provider";
import type { LocalStatus } from "../../types/status";
import type { AgentStreamPart } from "../../types/widget";

/** The start of a message. Its author is not enumerable, so that the part keeps the widget's own shape. */
export const messageStart = (messageId: string, { id, label, onDevice }: LocalProvider): AgentStreamPart =>
  Object.defineProperty({ type: "message-start", messageId } as const, "author", {
    value: { id, label, onDevice },
  });

/** The provider that wrote the message that `part` starts. None wrote the library's own replies. */
export const authorOf = (part: AgentStreamPart) => (part as { author?: LocalStatus["provider"] }).author;

/** Completes after a `finish` or an `error`, either of which is a run's last part. */
export const untilRunEnds = <Part extends { readonly type: string }>(parts$: Observable<Part>) =>
  parts$.pipe(takeWhile(({ type }) => type !== "finish" && type !== "error", true));

/** `lines` in the visitor's language, each once. A fault in the site's `wording` must not cost the run its ending. */
export function worded(
  lines: readonly (string | Sentence)[],
  { wording }: Pick<RunOptions, "wording">,
): string {
  const join = (table?: ReturnType<typeof currentWording>) =>
    [...new Set(lines.map((line) => (typeof line === "string" ? line : word(line, table))))].join("\n");
  try {
    return join(currentWording(wording));
  } catch (cause) {
    console.error(cause);
    return join();
  }
}
