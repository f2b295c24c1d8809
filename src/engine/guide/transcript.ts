import type { Piece, Vocabulary } from "../vocabulary";
import { KEYWORDS, writeArguments } from "./values/notation";
import { oneLine } from "./signature";
import type { Situation } from "./situation";

/** They teach each line of the transcript, in a field that few sites share. */
const WORKED_EXAMPLES = `Purpose: Start a timer.
Request: can you wake me in 20 min and in 45?
Topic: timer
Kind: command
Tool: set_timer(minutes: int, label: str = None)
Call: set_timer(minutes=20)
Call: set_timer(minutes=45)

Request: thanks a lot
Topic: none
Kind: chat

Purpose: Find songs.
Request: who wrote the slow song Lilac Wine
Topic: search
Kind: question
Tool: find_songs(query: str, tempo: " fast"|" slow" = None)
Call: find_songs(query=" Lilac Wine", tempo=" slow")

Purpose: Adjust the volume.
Request: too loud
Topic: volume
Kind: command
Tool: adjust_volume(way: " up"|" down")
Call: adjust_volume(way=" down")`;

/** A text for the model to continue, after the worked examples. */
export const transcript = (vocabulary: Vocabulary, lines: readonly string[]): Piece[] =>
  vocabulary.unfinished([{ role: "user", content: [WORKED_EXAMPLES, "", ...lines].join("\n") }]);

/** A request keeps to its line, so that no text can pass for another speaker's. */
export const requestLine = (request: string): string => `Request: ${oneLine(request)}`;

/**
 * The request, and the one before it with its calls. A small model gets lost in anything more: the site's
 * instructions, a list of tools, their results, or older turns.
 */
export function exchange({
  previous,
  notes,
  request,
}: Pick<Situation, "previous" | "notes" | "request">): string[] {
  const calls = previous?.attempts.map(
    (call) => `Call: ${call.name}${writeArguments(call.arguments, KEYWORDS)}`,
  );
  return [
    ...(previous && calls ? [requestLine(previous.request), ...calls, ""] : []),
    requestLine(notes + request),
  ];
}
