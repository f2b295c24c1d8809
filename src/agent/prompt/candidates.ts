import type { Prompt } from "../../types/provider";
import { messagesOf, type Conversation, type Turn } from "../conversation";
import { isDelegate, type ToolSelection } from "../tools/select-tools";
import { RESULT_CHARS } from "../results/outcome";
import type { Settings } from "../settings";

const PROMPT_CHARS = 200_000;
const OLD_RESULT_CHARS = 200;
/** Fewer tools than this would too often lack the right one, so these are the last thing to be cut. */
const FEW_TOOLS = 5;
/** History is cut only where the hash of a turn's id is a multiple of this, so the cached prefix stays put. A prime spreads such turns evenly. */
const TURNS_PER_BLOCK = 7;

/** Builds a prompt, or nothing if it is too large to be worth asking a provider about. */
export type PromptCandidate = () => Prompt | undefined;

/** Depends on the turn's id alone, so a block starts at the same turn wherever the history now begins. */
const startsBlock = ({ id }: Turn): boolean =>
  Array.from(id).reduce((sum, char) => sum + char.charCodeAt(0), 0) % TURNS_PER_BLOCK === 0;

/** Where the history may begin. The last turn is kept apart from its block, as a follow-up leans on it. */
function cutPoints({ past, sliding }: Conversation): number[] {
  const blocks = past.flatMap((turn, at) => (startsBlock(turn) ? [at] : []));
  const start = sliding && (blocks[0] ?? Infinity) < past.length / 2 ? [] : [0];
  return [...new Set([...start, ...blocks, Math.max(0, past.length - 1)])];
}

/** The least that a prompt with these tools can hold. */
export const barestPrompt = (
  { current }: Conversation,
  tools: Prompt["tools"],
  { system }: Settings,
  today: string,
): Prompt => ({ system, messages: messagesOf(current, OLD_RESULT_CHARS), tools, today });

/** Every prompt that would do, from the fullest to the barest. Each is no longer than the one before. */
export function promptCandidates(
  conversation: Conversation,
  select: (limit: number) => ToolSelection,
  { system, maxTools }: Settings,
  today: string,
): PromptCandidate[] {
  const { past, current } = conversation;
  const shown = (turns: readonly Turn[], resultChars: number) =>
    turns.map((turn) => messagesOf(turn, resultChars));
  const lastTurn = (resultChars: number) => shown(past.slice(-1), resultChars);
  let shrunkPast: Prompt["messages"][] | undefined;
  const shrunkFrom = (cut: number) =>
    (shrunkPast ??= [...shown(past.slice(0, -1), OLD_RESULT_CHARS), ...lastTurn(RESULT_CHARS)]).slice(cut);

  function prompt(old: Prompt["messages"][], resultChars = RESULT_CHARS, limit = maxTools) {
    const { tools, lastingTools } = select(limit);
    const messages = [...old.flat(), ...messagesOf(current, resultChars)];
    const prefixChars = system.length + JSON.stringify(tools).length;
    const size = messages.reduce((sum, { content }) => sum + content.length, prefixChars);
    return size > PROMPT_CHARS ? undefined : { system, messages, tools, lastingTools, today };
  }

  const cuts = cutPoints(conversation);
  const { tools } = select(maxTools);
  const delegates = tools.filter(({ name }) => isDelegate(name)).length;
  const few = Math.min(tools.length, delegates + FEW_TOOLS);
  const countDown = (from: number, to: number) => Array.from({ length: from - to }, (_, at) => from - at - 1);
  return [
    () => prompt(shown(past.slice(cuts[0]), RESULT_CHARS)),
    ...cuts.map((cut) => () => prompt(shrunkFrom(cut))),
    ...countDown(tools.length, few).map((limit) => () => prompt(lastTurn(RESULT_CHARS), RESULT_CHARS, limit)),
    () => prompt(lastTurn(OLD_RESULT_CHARS), RESULT_CHARS, few),
    ...[RESULT_CHARS, 800, 400, OLD_RESULT_CHARS].map((chars) => () => prompt([], chars, few)),
    // One tool stays: with none, the model would make up what a tool should have told it.
    ...countDown(few, Math.min(few, delegates + 1)).map((limit) => () => prompt([], OLD_RESULT_CHARS, limit)),
  ];
}
