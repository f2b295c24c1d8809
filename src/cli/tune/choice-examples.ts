import { choicePrompt, isNamed, chosenIn, typedWords, type ChosenValue } from "../../agent/guards/choices";
import { wordsOf } from "../../agent/text/words";
import { writeCall, type Call } from "../../shared/call-syntax";
import type { ProviderTool } from "../../types/provider";
import { requestsIn, type ChatRequest } from "./chat-requests";
import type { Random } from "./random";
import type { Exchange } from "./replay-chat";
import type { PlayedChat } from "./replay-sites";

interface Case {
  readonly request: ChatRequest;
  readonly picked: ChosenValue;
}

/** The most examples of each answer for one tool, which keeps the question a small part of the training. */
const MOST_EXAMPLES = 10;

const isUnnamed = ({ request, picked }: Case) => !isNamed(picked, typedWords(request.remarks));

/** The words of the results, notes and messages that came before `call`. */
function wordsBefore(call: Call, { exchanges }: PlayedChat): string[] {
  const { prompt } = exchanges.find(({ answer }) => answer?.includes(writeCall(call))) ?? {};
  return (prompt?.messages ?? []).flatMap(({ role, content }) =>
    role === "assistant" ? [] : wordsOf(content),
  );
}

/**
 * Teaches the question "does the message mean this choice?" from one site's chats. It is asked only of a choice that
 * the message does not name. The answer is yes where a chat makes that choice. It is no for the others of the list, and
 * for a request that needs another tool.
 */
export function choiceExchanges(
  tool: ProviderTool,
  chats: readonly PlayedChat[],
  random: Random,
): Exchange[] {
  const requests = random.shuffled(requestsIn(chats));
  const made = requests.flatMap((request) =>
    request.calls
      .filter(({ name }) => name === tool.name)
      .flatMap((call) =>
        chosenIn(call.arguments, tool.parameters).map((picked) => ({ request, call, picked })),
      ),
  );
  // With no example of a yes, the model would learn to refuse.
  if (!made.some(isUnnamed)) return [];

  const swapped = made.flatMap((right): Case[] => {
    const { request, call, picked } = right;
    // Where the page told which is meant, as with "this one" or "the cheapest", the message alone rules none out.
    if (isUnnamed(right) && isNamed(picked, wordsBefore(call, request.chat))) return [];
    const chosen = random.pick(picked.others);
    const isRight = (each: Case) => each.request === request && each.picked.chosen.value === chosen.value;
    const others = [picked.chosen, ...picked.others].filter((choice) => choice !== chosen);
    return made.some(isRight) ? [] : [{ request, picked: { ...picked, chosen, others } }];
  });
  const unrelated = requests
    .filter(({ calls, isSettled }) => isSettled && calls.every(({ name }) => name !== tool.name))
    .slice(0, Math.ceil(Math.min(made.length, MOST_EXAMPLES) / 4))
    .map((request) => ({ request, picked: random.pick(made).picked }));

  const yes = made.filter(isUnnamed).slice(0, MOST_EXAMPLES);
  const no = random
    .shuffled([...swapped.slice(0, MOST_EXAMPLES), ...unrelated].filter(isUnnamed))
    .slice(0, yes.length + 1);
  // A swap upsets the list's order, which would give the answer away.
  const answered =
    (answer: string) =>
    ({ request, picked }: Case) => ({
      prompt: choicePrompt(tool, { ...picked, others: random.shuffled(picked.others) }, request.remarks),
      answer,
    });
  return [...yes.map(answered("yes")), ...no.map(answered("no"))];
}
