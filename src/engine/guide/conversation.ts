import { splitCalls } from "../../agent/markup";
import type { Prompt } from "../../types/provider";
import type { Cost } from "../reply";
import type { Piece, Turn, Vocabulary } from "../vocabulary";
import type { Situation } from "./situation";

/** The chat as people would have it, without calls. `source` comes before the request, as a text to answer from. */
export function conversation(
  vocabulary: Vocabulary,
  { system, messages, request }: Prompt,
  source?: string,
): Piece[] {
  const turns: Turn[] = [{ role: "system", content: system }];
  const last = messages.findLastIndex(({ role }) => role === "user");
  for (const { role, content } of messages.slice(0, last + 1)) {
    const text = role === "assistant" ? splitCalls(content).text : content;
    if (role === "tool" || !text) continue;
    // Many templates insist that speakers alternate.
    turns.push({ role, content: turns.at(-1)!.role === role ? `${turns.pop()!.content}\n${text}` : text });
  }
  if (source) {
    const asked = request ?? messages[last]?.content ?? "";
    turns.splice(-1, 1, { role: "user", content: `${source}\n\nAnswer from the text above: ${asked}` });
  }
  return vocabulary.chat(turns);
}

const REPEATED_CHARS = 20;

/** Left to itself, a small model goes round in circles, and given a text it echoes data, talks about itself or invents figures. */
export function ramblingCost({ attempts, heard }: Situation): Cost {
  const figures = heard.match(/[1-9]\d*/g) ?? [];
  return (before, after) => {
    if (after.length <= before.length) return 0;
    const figure = /[1-9]\d*$/.exec(after)?.[0];
    const isMadeUp = figure !== undefined && !figures.some((each) => each.startsWith(figure));
    if (attempts.length > 0 && (isMadeUp || /^([{["]|I$)/.test(after))) return 6;
    return after.length > REPEATED_CHARS && before.includes(after.slice(-REPEATED_CHARS)) ? 3 : 0;
  };
}
