import { splitCalls } from "../../../agent/markup";
import type { Prompt, ProviderMessage } from "../../../types/provider";
import { KEYWORDS, writeArguments } from "../grammar/notation";
import type { Piece, Vocabulary } from "../vocabulary";
import { oneLine } from "./signature";

/** They teach each line of the transcript, in a field that few sites share. */
const WORKED_EXAMPLES = `Request: can you wake me in 20 min?
Topic: timer
Kind: command
Tool: set_timer(minutes: int, label: str = None)
Call: set_timer(minutes=20)

Request: thanks a lot
Topic: none
Kind: chat

Request: who wrote the slow song Lilac Wine
Topic: search
Kind: question
Tool: find_songs(query: str, tempo: " fast"|" slow" = None)
Call: find_songs(query=" Lilac Wine", tempo=" slow")

Request: too loud
Topic: volume
Kind: command
Tool: adjust_volume(way: " up"|" down")
Call: adjust_volume(way=" down")`;

/** Each message keeps to its line, so that no text can pass for another speaker's. */
function lines({ role, content }: ProviderMessage): string[] {
  if (role === "user") return ["", `Request: ${oneLine(content)}`];
  if (role === "tool") return [];
  return splitCalls(content).calls.map(
    (call) => `Call: ${call.name}${writeArguments(call.arguments, KEYWORDS)}`,
  );
}

/**
 * The request, and the one before it with its calls, as a text for the model to continue with `next`. A small model
 * gets lost in anything more: the site's instructions, a list of tools, their results, or older turns.
 */
export function transcript(
  vocabulary: Vocabulary,
  { messages }: Pick<Prompt, "messages">,
  next = "",
): Piece[] {
  const [previous, current] = messages.flatMap(({ role }, at) => (role === "user" ? at : [])).slice(-2);
  const shown = messages.slice(previous, (current ?? previous ?? 0) + 1);
  return vocabulary.unfinished([
    { role: "user", content: [WORKED_EXAMPLES, ...shown.flatMap(lines), next].join("\n") },
  ]);
}
