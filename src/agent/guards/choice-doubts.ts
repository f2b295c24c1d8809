import type { Call } from "../../shared/call-syntax";
import { list } from "../../shared/flatten-schema";
import { callsOf, type Turn } from "../conversation";
import { isMarkedRisky, isRisky } from "../tools/risk";
import type { ToolSet } from "../tools/tool-set";
import type { Remark } from "./asked-for";
import { unseen } from "./call-checks";
import { choicePrompt, chosenIn, isNamed, passedOver, typedWords } from "./choices";
import { sameCall } from "./repeats";

/** The choices that the message's words are spent on: those of `call`, and of the turn's changes and calls to the same tool. */
function usedChoices(call: Call, toolSet: ToolSet, turn: Turn): unknown[] {
  const done = callsOf(turn).filter(
    ({ name, state }) => state === "done" && (name === call.name || isRisky(toolSet.get(name))),
  );
  return [call, ...done]
    .flatMap(({ name, arguments: values }) => chosenIn(values, toolSet.get(name)?.parameters ?? {}))
    .map(({ chosen }) => chosen.value);
}

/** A choice that the person did not name is in doubt where the call cannot be undone, or where they named another. */
export function doubtedChoices(call: Call, toolSet: ToolSet, remarks: readonly Remark[], turn: Turn) {
  const tool = toolSet.get(call.name);
  const isFinal = isMarkedRisky(tool);
  // The answer to the question can be wrong too, so a model that has been told once may keep a choice that can be undone.
  const insists = callsOf(turn).some((each) => each.state === "taken-back" && sameCall(each, call));
  if (!tool || (insists && !isFinal)) return [];
  const chosen = chosenIn(call.arguments, tool.parameters);
  if (chosen.length === 0) return [];

  const [words, latestWords] = [typedWords(remarks), typedWords(remarks.slice(-1))];
  const used = usedChoices(call, toolSet, turn);
  return chosen.flatMap((value) => {
    if (isNamed(value, words)) return [];
    const { name, others } = value;
    // Of two choices, people often name the one that they want to leave.
    const spelled = others.length > 1 ? passedOver(value, latestWords) : [];
    const named = spelled.filter((choice) => !used.includes(choice.value));
    if (named.length === 0 && !isFinal) return [];
    const optional = name in call.arguments && !list(tool.parameters.required).includes(name);
    const said = named.map((choice) => JSON.stringify(choice.value)).join(", ");
    const error = unseen({ name, optional }, said ? `The person said ${said}.` : undefined);
    return { question: choicePrompt(tool, value, remarks), error };
  });
}
