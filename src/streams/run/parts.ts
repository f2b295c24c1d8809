import type { RunOptions } from "../../types/options";
import { currentWording, word, type Sentence } from "../../shared/wording";
import type { AgentStreamPart } from "../../types/widget";

export const isMidRun = ({ type }: AgentStreamPart): boolean => type !== "finish" && type !== "error";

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
