import { askedPrompt } from "../../agent/guards/asked-for";
import { sameStem, wordsOf } from "../../agent/text/words";
import type { ProviderTool } from "../../types/provider";
import { requestsIn, type ChatRequest } from "./chat-requests";
import type { Exchange } from "./replay-chat";
import type { Random } from "./random";
import type { PlayedChat } from "./replay-sites";

/**
 * Teaches the question "does the message ask for this action?" from one site's chats. The answer is yes where a chat
 * calls `tool`, and no for as many other requests, half of them the closest in wording.
 */
export function askedExchanges(tool: ProviderTool, chats: readonly PlayedChat[], random: Random): Exchange[] {
  const own = wordsOf(`${tool.name} ${tool.description}`).filter(({ length }) => length > 3);
  const closeness = ({ remarks }: ChatRequest) =>
    wordsOf(remarks.at(-1)?.typed ?? "").filter((word) => own.some((each) => sameStem(word, each))).length;

  const requests = random.shuffled(requestsIn(chats));
  const asking = requests.filter(({ calls }) => calls.some(({ name }) => name === tool.name));
  const others = requests.filter((request) => !asking.includes(request) && request.isSettled);
  const closest = others.toSorted((a, b) => closeness(b) - closeness(a)).slice(0, (asking.length + 1) >> 1);
  const notAsking = [...new Set([...closest, ...others])].slice(0, asking.length + 1);
  return [...asking, ...notAsking].map((request) => ({
    prompt: askedPrompt(tool, request.remarks),
    answer: asking.includes(request) ? "yes" : "no",
  }));
}
