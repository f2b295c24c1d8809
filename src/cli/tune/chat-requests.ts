import type { Remark } from "../../agent/guards/asked-for";
import { isQuestion, sentencesOf } from "../../agent/text/sentences";
import { isRisky } from "../../agent/tools/risk";
import type { Call } from "../../shared/call-syntax";
import type { ProviderTool } from "../../types/provider";
import type { PlayedChat } from "./replay-sites";

/** A visitor's message with those before it, and the calls that were rightly made for it. */
export interface ChatRequest {
  readonly chat: PlayedChat;
  readonly remarks: readonly Remark[];
  readonly calls: readonly Call[];
  /** Whether those are all the calls. A chat that stops at a lookup, or at a question, might have gone on to any tool. */
  readonly isSettled: boolean;
}

/** The tools that a site's chats were offered. */
export const toolsOf = (chats: readonly PlayedChat[]): ProviderTool[] => [
  ...new Map(
    chats.flatMap(({ exchanges }) =>
      exchanges.flatMap(({ prompt }) => prompt.tools.map((tool) => [tool.name, tool] as const)),
    ),
  ).values(),
];

function requestsOf(chat: PlayedChat): ChatRequest[] {
  const turns: { typed: string; reply?: string; calls: Call[] }[] = [];
  for (const line of chat.lines) {
    const turn = turns.at(-1);
    if (line.kind === "U") turns.push({ typed: line.text, calls: [] });
    if (turn && line.kind === "A") turn.reply = line.text;
    if (turn && line.kind === "C") turn.calls.push(line.call);
  }
  const changes = toolsOf([chat]).filter(isRisky);
  return turns.map(({ calls, reply }, at) => ({
    chat,
    calls,
    remarks: turns.slice(0, at + 1),
    isSettled:
      reply === undefined
        ? changes.some(({ name }) => name === calls.at(-1)?.name)
        : !sentencesOf(reply).some(isQuestion),
  }));
}

export const requestsIn = (chats: readonly PlayedChat[]): ChatRequest[] => chats.flatMap(requestsOf);
