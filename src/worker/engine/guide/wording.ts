import { excerpt } from "../../../agent/excerpt";
import { splitCalls } from "../../../agent/markup";
import { isDelegate } from "../../../agent/offer";
import { proseOf } from "../../../agent/reader";
import { wordsOf } from "../../../agent/words";
import type { Member } from "../grammar/shape";
import type { Prompt } from "../../../types/provider";
import { changesAmong, type Evidence } from "./plan";
import { situationOf, type Situation } from "./situation";
import type { Cost } from "../reply";
import type { Piece, Turn, Vocabulary } from "../vocabulary";

/** A small model finds a fact in a result up to `whole` characters long. Of a longer one it can use only the `best` part. */
const READ = { whole: 900, best: 400, share: 0.75 };
/** One short line that is not data. */
const SENTENCE = /^[^\n{}[\]]{6,160}$/;

/** The chat as people would have it, without calls. The latest result comes first, as a text to answer from. */
export function conversation(vocabulary: Vocabulary, prompt: Prompt): Piece[] {
  const { atRequest, attempts, request } = situationOf(prompt);
  const turns: Turn[] = [{ role: "system", content: prompt.system }];
  for (const { role, content } of atRequest.messages) {
    const text = role === "assistant" ? splitCalls(content).text : content;
    if (role === "tool" || !text) continue;
    // Many templates insist that speakers alternate.
    turns.push({ role, content: turns.at(-1)!.role === role ? `${turns.pop()!.content}\n${text}` : text });
  }
  const result = attempts.at(-1)?.result;
  if (result) {
    turns.splice(-1, 1, {
      role: "user",
      content: `${result.length > READ.whole ? excerpt(result, request, READ.best, READ.share) : result}\n\nAnswer from the text above: ${request}`,
    });
  }
  return vocabulary.chat(turns);
}

/**
 * The reply after a change, in the tool's own words where it gave a sentence. Asked to report a change, a small
 * model denies that it can make one, or describes another.
 */
export function confirmationOf({ situation, profiles, impression }: Evidence): string | undefined {
  const changes = changesAmong(
    situation.attempts.filter(({ failed }) => !failed),
    profiles,
  );
  if (changes.length === 0 || impression.question >= 0) return undefined;
  return proseOf(
    [
      ...new Set(
        changes.map(({ name, arguments: values, result }) =>
          SENTENCE.test(result) || isDelegate(name) ? result : `Done: ${described(name, values)}.`,
        ),
      ),
    ].join("\n"),
  );
}

function described(name: string, values: Record<string, unknown>): string {
  const given = Object.values(values).map((value) =>
    typeof value === "string" ? value : JSON.stringify(value),
  );
  return wordsOf(name).join(" ") + (given.length > 0 ? ` (${given.join(", ")})` : "");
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

export const questionFor = ({ name }: Member): string => `What ${wordsOf(name).join(" ")} should I use?`;
