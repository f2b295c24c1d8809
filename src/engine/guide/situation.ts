import { splitCalls, type Call } from "../../agent/markup";
import { ERROR_LABEL } from "../../agent/results";
import type { Prompt, ProviderMessage } from "../../types/provider";
import { isAnswer } from "./questions";

export interface Attempt extends Call {
  readonly result: string;
  readonly failed: boolean;
}

/** Where the conversation stands, in the terms that the guide decides by. */
export interface Situation {
  /** What the person typed, with their answers to any questions that it drew. */
  readonly request: string;
  /** What came with it about the page. */
  readonly notes: string;
  /** The request before it, which a word like "it" leans on. */
  readonly previous?: { readonly request: string; readonly attempts: readonly Attempt[] };
  /** The calls made for this request so far. */
  readonly attempts: readonly Attempt[];
  /** The calls of the last few requests and of this one, latest first. */
  readonly recent: readonly Attempt[];
  /** Everything that the person has said lately, and that the page has answered. */
  readonly heard: string;
}

const RECENT_REQUESTS = 6;

function attemptsIn(messages: readonly ProviderMessage[]): Attempt[] {
  return messages.flatMap(({ role, content }, at) =>
    role === "assistant"
      ? splitCalls(content).calls.map((call, nth) => {
          const result = messages[at + 1 + nth]?.content ?? "";
          return { ...call, result, failed: ERROR_LABEL.test(result) };
        })
      : [],
  );
}

export function situationOf({ messages, request }: Pick<Prompt, "messages" | "request">): Situation {
  const requests = messages.flatMap(({ role }, at) => (role === "user" ? at : []));
  const last = requests.at(-1) ?? 0;
  const content = messages[last]?.content ?? "";
  const typed = request ?? content;
  const textAt = (at: number) => (at === last ? typed : messages[at]!.content);
  // The answer to a question of ours is part of the request that drew it.
  const [first = 0, before] = requests
    .filter((at) => !isAnswer(messages[at - 1]?.content ?? "", textAt(at)))
    .reverse();
  const lately = messages.slice(requests.at(-RECENT_REQUESTS) ?? 0);
  return {
    request: requests.flatMap((at) => (at >= first ? textAt(at) : [])).join("\n"),
    notes: content.slice(0, Math.max(content.lastIndexOf(typed), 0)),
    previous:
      before === undefined
        ? undefined
        : { request: textAt(before), attempts: attemptsIn(messages.slice(before, first)) },
    attempts: attemptsIn(messages.slice(first)),
    recent: attemptsIn(lately).reverse(),
    heard: lately.flatMap(({ role, content }) => (role === "assistant" ? [] : content)).join("\n"),
  };
}
