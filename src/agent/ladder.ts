import type { Prompt } from "../types/provider";
import { messagesOf, type Conversation, type Turn } from "./history";
import { isDelegate, type Offer } from "./offer";
import { RESULT_CHARS } from "./results";
import type { Settings } from "./settings";

const PROMPT_CHARS = 200_000;
const OLD_RESULT_CHARS = 200;
const SHRUNK_RESULT_CHARS = [800, 400, 200];
/** A prime, so that counted ids of any stride fall on it evenly. */
const TURNS_PER_BLOCK = 7;

/** Builds a prompt, or nothing if it is too large to be worth asking a provider about. */
export type Rung = () => Prompt | undefined;

/** Goes by the id alone, so that a block starts at the same turn wherever the history now begins. */
const startsBlock = ({ id }: Turn): boolean =>
  Array.from(id).reduce((sum, char) => sum + char.charCodeAt(0), 0) % TURNS_PER_BLOCK === 0;

/** Where the history may begin. The last turn is kept apart from its block, as a follow-up leans on it. */
function cutPoints({ past, sliding }: Conversation): number[] {
  const blocks = past.flatMap((turn, at) => (startsBlock(turn) ? [at] : []));
  const start = sliding && (blocks[0] ?? Infinity) < past.length / 2 ? [] : [0];
  return [...new Set([...start, ...blocks, Math.max(0, past.length - 1), past.length])];
}

/** Every prompt that would do, from the fullest to the barest. Each is no longer than the one before. */
export function ladder(
  conversation: Conversation,
  offer: (limit: number) => Offer,
  { system, maxTools }: Settings,
): Rung[] {
  const { past, current } = conversation;
  let shrunkPast: Prompt["messages"][] | undefined;
  const oldTurns = (resultChars: number) => past.map((turn) => messagesOf(turn, resultChars));
  const shrunkFrom = (cut: number) => (shrunkPast ??= oldTurns(OLD_RESULT_CHARS)).slice(cut);

  function prompt(old: Prompt["messages"][], resultChars = RESULT_CHARS, limit = maxTools) {
    const { tools, lastingTools } = offer(limit);
    const messages = [...old.flat(), ...messagesOf(current, resultChars)];
    const opening = system.length + JSON.stringify(tools).length;
    const size = messages.reduce((sum, { content }) => sum + content.length, opening);
    return size > PROMPT_CHARS
      ? undefined
      : { system, messages, tools, lastingTools, request: current.typed };
  }

  const cuts = cutPoints(conversation);
  const { tools } = offer(maxTools);
  const optional = tools.filter(({ name }) => !isDelegate(name));
  return [
    () => prompt(oldTurns(RESULT_CHARS).slice(cuts[0])),
    ...cuts.map((cut) => () => prompt(shrunkFrom(cut))),
    ...SHRUNK_RESULT_CHARS.map((chars) => () => prompt([], chars)),
    // One tool stays: with none, the model would make up what a tool should have told it.
    ...optional.slice(1).map((_, dropped) => () => prompt([], OLD_RESULT_CHARS, tools.length - dropped - 1)),
  ];
}
