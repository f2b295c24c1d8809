import { ends } from "../../shared/ends";
import type { ProviderMessage } from "../../types/provider";
import type { Piece, Vocabulary } from "../vocabulary";
import { GRANITE } from "./dialects";
import type { Format } from "./format";
import { signature } from "./signatures";
import { changeAt, continueHistory, freshHistory, type ToolHistory } from "./tool-changes";
import { toolList, toolTrained, type ToolTrainedFormat } from "./tool-trained";

const DIALECT = { ...GRANITE, toolsStart: "<tools>", tool: signature, toolsEnd: "\n</tools>" };
const RESTATED_CHARS = 300;

/** The request that the message at `at` serves. Notes about the page are paragraphs before it. */
function requestOf(messages: readonly ProviderMessage[], at: number): string {
  const { content = "", typed } = messages.findLast(({ role }, index) => role === "user" && index < at) ?? {};
  return ends(typed?.trim() ?? content.trim().split("\n\n").at(-1)!, RESTATED_CHARS);
}

/**
 * Granite's template, with three things that the page model was trained on. Tools are short signatures. A change of
 * tools is appended where it happened, so that nothing is read again. The request is restated after results, so that
 * it is not forgotten.
 */
export function pageFormat(vocabulary: Vocabulary): ToolTrainedFormat & Required<Pick<Format, "renderNext">> {
  const granite = toolTrained(vocabulary, DIALECT);
  let latest: ToolHistory | undefined;

  function changeLines(history: ToolHistory, at: number): Piece[] {
    const { added, gone } = changeAt(history, at);
    const list = [...toolList(vocabulary, DIALECT, added), "\n"];
    return [gone.length > 0 ? `Gone: ${gone.join(", ")}\n` : "", ...(added.length > 0 ? list : [])];
  }

  function layOut(history: ToolHistory): Piece[] {
    const { prompt, offers } = history;
    return granite.render({ ...prompt, tools: offers[0].tools }, (at) =>
      prompt.messages[at]?.role === "user"
        ? changeLines(history, at)
        : ["\n", ...changeLines(history, at), `Request: ${requestOf(prompt.messages, at)}`],
    );
  }

  return {
    ...granite,
    answersDoubts: true,
    render: (prompt) => layOut(freshHistory(prompt)),
    renderNext(prompt, fits) {
      // A prompt with no tools is often a side question, after which the conversation goes on.
      if (prompt.tools.length === 0) return layOut(freshHistory(prompt));
      latest = continueHistory(latest, prompt);
      const pieces = layOut(latest);
      return fits(pieces) ? pieces : layOut((latest = freshHistory(prompt)));
    },
  };
}
