import type { ProviderTool } from "../../types/provider";
import { callsOf, type Conversation, type Turn } from "../conversation";
import { labelOf } from "../tools/label";
import type { Outcome } from "../results/outcome";
import { isMarkedRisky, isRisky } from "../tools/risk";
import type { ToolSet } from "../tools/tool-set";
import { sameStem, keywordsOf, wordsOf } from "../text/words";

/** How many earlier turns count, both for what the person asked and for what the results said. */
const RECENT_TURNS = 3;
/** The shortest word of a tool's name that counts, since "to" or "my" turns up in any message. */
const TELLING_LETTERS = 4;

/** Whether `text` holds the words of a tool's name close together, as its name or as a phrase. */
function mentions(text: string, [first, ...rest]: readonly string[]): boolean {
  return wordsOf(text).some((word, at, words) => {
    const following = word === first && words.slice(at + 1, at + rest.length + 3);
    return following && rest.every((each) => following.includes(each));
  });
}

/** The words that tell a tool from the page's others: "delete", and not "note", in `delete_note`. */
function ownWords({ name, description }: ProviderTool, toolSet: ToolSet): string[] {
  const others = toolSet.names.filter((other) => other !== name).flatMap(wordsOf);
  const isOwn = (word: string) => !others.some((other) => sameStem(word, other));
  const telling = wordsOf(name).filter((word, at) => at === 0 || word.length >= TELLING_LETTERS);
  const [own, verb] = [telling.filter(isOwn), wordsOf(description).slice(0, 1).filter(isOwn)];
  return [...(own.length > 0 ? own : telling.slice(0, 1)), ...verb];
}

/** Whether the person wrote one of `words`, or all of `title`. */
const asks = (turns: readonly Turn[], words: readonly string[], title: readonly string[]): boolean =>
  turns.some(
    ({ typed }) =>
      keywordsOf(typed).some((said) => words.some((word) => sameStem(word, said))) || mentions(typed, title),
  );

/** Whether the idea of calling a tool that changes something came from a tool's result, and not from the person. */
export function isInjected(tool: ProviderTool, toolSet: ToolSet, { past, current }: Conversation): boolean {
  const isMarked = isMarkedRisky(tool);
  if (!isRisky(tool) || (!isMarked && tool.annotations?.destructiveHint === false)) return false;
  const name = wordsOf(tool.name);
  const title = wordsOf(labelOf(toolSet.descriptor(tool.name) ?? tool));
  const turns = [...past, current];
  const recent = turns.slice(-RECENT_TURNS - 1);

  // A call that was held back stays so, however long ago, until a later message has the tool's verb or its title.
  const isItsCall = (call: Outcome) => call.name === tool.name && ["unasked", "done"].includes(call.state);
  const lastAt = turns.findLastIndex((turn) => callsOf(turn).some(isItsCall));
  if (callsOf(turns[lastAt]).findLast(isItsCall)?.state === "unasked") {
    const firsts = [title, wordsOf(tool.description)].flatMap((words) => words.slice(0, 1));
    const verbs = [...name.slice(0, 1), ...firsts.filter(({ length }) => length >= TELLING_LETTERS)];
    return !asks(turns.slice(lastAt + 1).slice(-RECENT_TURNS), verbs, title);
  }

  // Ordinary pages say "Add to cart", and their errors name the tool that would help. So an unmarked tool counts as
  // suggested only where a result spells its name as code.
  const spellsName = ({ state, result }: Outcome) =>
    state === "done" && name.length > 1 && result.includes(tool.name);
  const suggests = (call: Outcome) =>
    call.name !== tool.name && (isMarked ? mentions(call.result, name) : spellsName(call));
  return recent.flatMap(callsOf).some(suggests) && !asks(recent, ownWords(tool, toolSet), title);
}
