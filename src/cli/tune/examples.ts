import { isDoubt } from "../../agent/guards/doubts";
import { CALL_OPEN } from "../../shared/call-syntax";
import { describeDay } from "../../shared/today";
import { pageFormat } from "../../engine/formats/page-model";
import { commonPrefix } from "../../engine/prefix-cache";
import type { Vocabulary } from "../../engine/vocabulary";
import type { Exchange } from "./replay-chat";

/** Tokens to train on. A weight says how much predicting its token counts, is 0 where the model only reads, and is negative for a token to avoid. */
export interface Example {
  readonly tokens: readonly number[];
  readonly weights: readonly number[];
}

/** Examples that start alike. The trainer reads the prefix once for all of them. */
export interface Group {
  readonly prefix: readonly number[];
  readonly chats: readonly Example[];
}

/** A reply can be worded in many right ways, so its words count for less than the choice to reply, its figures, or what it takes from a result. */
const WORDING_WEIGHT = 0.25;
/** A yes or no is one token among the hundreds that a step teaches. */
const DOUBT_WEIGHT = 4;
/** A token this short would be found in any result. */
const SHORT_WORD = 2;

/** A chat as the page model will meet it. It is one example for as long as each prompt carries on from the last. `today` is YYYY-MM-DD. */
export function examplesOf(
  exchanges: readonly Exchange[],
  today: string | undefined,
  vocabulary: Vocabulary,
): Example[] {
  const format = pageFormat(vocabulary);
  const day = today && describeDay(today);
  const examples: Example[] = [];
  for (const { prompt, answer, wrong } of exchanges) {
    const read = vocabulary.encode(format.renderNext({ ...prompt, today: day }, () => true));
    const written = vocabulary.encode(
      answer === undefined ? vocabulary.fixed(CALL_OPEN) : format.spell(answer),
    );
    const results = prompt.messages
      .flatMap(({ role, content }) => (role === "tool" ? content : []))
      .join(" ");
    const isFact = (text: string) => /\d/.test(text) || (text.length > SHORT_WORD && results.includes(text));
    const isWording = (token: number, at: number) =>
      at > 0 && !answer?.includes(CALL_OPEN) && !isFact(vocabulary.decode([token]).trim());
    const weight = answer === undefined ? -1 : isDoubt(prompt) ? DOUBT_WEIGHT : 1;
    const last = examples.at(-1);
    const before =
      last && commonPrefix(last.tokens, read) === last.tokens.length ? examples.pop() : undefined;
    examples.push({
      tokens: [...read, ...written],
      weights: [
        ...read.map((_, at) => before?.weights[at] ?? 0),
        ...written.map((token, at) => (wrong ? 0 : weight * (isWording(token, at) ? WORDING_WEIGHT : 1))),
      ],
    });
  }
  return examples.filter(({ weights }) => weights.some(Boolean));
}

export function groupOf(examples: readonly Example[]): Group {
  const first = examples[0]?.tokens ?? [];
  // The token before a taught one stays with its chat, since the prediction is made there.
  const length = Math.min(
    ...examples.map(({ tokens, weights }) =>
      Math.min(commonPrefix(first, tokens), weights.findIndex(Boolean) - 1),
    ),
  );
  return {
    prefix: first.slice(0, length),
    chats: examples.map(({ tokens, weights }) => ({
      tokens: tokens.slice(length),
      weights: weights.slice(length),
    })),
  };
}

export const groupsOfSize = (examples: readonly Example[], size: number): Group[] =>
  Array.from({ length: Math.ceil(examples.length / size) }, (_, at) =>
    groupOf(examples.slice(at * size, (at + 1) * size)),
  );
