import { askedPrompt, type Remark } from "../../agent/guards/asked-for";
import { isRisky } from "../../agent/tools/risk";
import { isQuestion, sentencesOf } from "../../agent/text/sentences";
import { sameStem, wordsOf } from "../../agent/text/words";
import type { ProviderTool } from "../../types/provider";
import type { Line } from "./chat-lines";
import type { Exchange } from "./replay-chat";
import type { Random } from "./random";
import type { PlayedChat } from "./replay-sites";

/** A visitor's message with those before it, and the tools that were rightly called for it. */
interface Request {
  readonly remarks: readonly Remark[];
  readonly called: readonly string[];
}

function requestsIn(lines: readonly Line[]): Request[] {
  const turns: { typed: string; reply?: string; called: string[] }[] = [];
  for (const line of lines) {
    const turn = turns.at(-1);
    if (line.kind === "U") turns.push({ typed: line.text, called: [] });
    if (turn && line.kind === "A") turn.reply = line.text;
    if (turn && line.kind === "C") turn.called.push(line.call.name);
  }
  return turns.map(({ called }, at) => ({ called, remarks: turns.slice(0, at + 1) }));
}

/** The tools that a site's chats were offered. */
export const toolsOf = (chats: readonly PlayedChat[]): ProviderTool[] => [
  ...new Map(
    chats.flatMap(({ exchanges }) =>
      exchanges.flatMap(({ prompt }) => prompt.tools.map((tool) => [tool.name, tool] as const)),
    ),
  ).values(),
];

/**
 * Teaches the question "does the message ask for this action?" from one site's chats. The answer is yes where a chat
 * calls `tool`, and no for as many other requests, half of them the closest in wording.
 */
export function askedExchanges(tool: ProviderTool, chats: readonly PlayedChat[], random: Random): Exchange[] {
  const changes = toolsOf(chats)
    .filter(isRisky)
    .map(({ name }) => name);
  // A chat that stops at a lookup, or at a question, might have gone on to any tool.
  function isSettled({ remarks, called }: Request): boolean {
    const reply = remarks.at(-1)?.reply;
    return reply === undefined ? changes.includes(called.at(-1) ?? "") : !sentencesOf(reply).some(isQuestion);
  }
  const own = wordsOf(`${tool.name} ${tool.description}`).filter(({ length }) => length > 3);
  const closeness = ({ remarks }: Request) =>
    wordsOf(remarks.at(-1)?.typed ?? "").filter((word) => own.some((each) => sameStem(word, each))).length;

  const requests = random.shuffled(chats.flatMap(({ lines }) => requestsIn(lines)));
  const asking = requests.filter(({ called }) => called.includes(tool.name));
  const others = requests.filter((request) => !asking.includes(request) && isSettled(request));
  const closest = others.toSorted((a, b) => closeness(b) - closeness(a)).slice(0, (asking.length + 1) >> 1);
  const notAsking = [...new Set([...closest, ...others])].slice(0, asking.length + 1);
  return [...asking, ...notAsking].map(({ remarks, called }) => ({
    prompt: askedPrompt(tool, remarks),
    answer: called.includes(tool.name) ? "yes" : "no",
  }));
}
