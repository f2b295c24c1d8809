import { splitCalls, type Call } from "../../../agent/markup";
import type { Prompt, ProviderMessage } from "../../../types/provider";

export interface Attempt extends Call {
  readonly result: string;
  readonly failed: boolean;
}

/** Where the conversation stands, in the terms that the guide decides by. */
export interface Situation {
  readonly request: string;
  /** The request before it, which a word like "it" leans on. */
  readonly previous: string;
  /** The calls made for this request so far. */
  readonly attempts: readonly Attempt[];
  /** The calls of the last few requests and of this one, latest first. */
  readonly recent: readonly Attempt[];
  /** Everything that the person has said lately, and that the page has answered. */
  readonly heard: string;
  /** The prompt as it was before any call for this request. */
  readonly atRequest: Prompt;
}

const RECENT_REQUESTS = 6;

function attemptsIn(messages: readonly ProviderMessage[]): Attempt[] {
  return messages.flatMap(({ role, content }, at) =>
    role === "assistant"
      ? splitCalls(content).calls.map((call, nth) => {
          const result = messages[at + 1 + nth]?.content ?? "";
          return { ...call, result, failed: result.startsWith("Error") };
        })
      : [],
  );
}

export function situationOf(prompt: Prompt): Situation {
  const { messages } = prompt;
  const requests = messages.flatMap(({ role }, at) => (role === "user" ? at : []));
  const last = requests.at(-1) ?? 0;
  const lately = messages.slice(requests.at(-RECENT_REQUESTS) ?? 0);
  return {
    request: prompt.request ?? messages[last]?.content ?? "",
    previous: messages[requests.at(-2) ?? -1]?.content ?? "",
    attempts: attemptsIn(messages.slice(last)),
    recent: attemptsIn(lately).reverse(),
    heard: lately.flatMap(({ role, content }) => (role === "assistant" ? [] : content)).join("\n"),
    atRequest: { ...prompt, messages: messages.slice(0, last + 1) },
  };
}
