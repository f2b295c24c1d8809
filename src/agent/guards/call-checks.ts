import { errorWithCode } from "../../shared/error-text";
import type { ProviderTool } from "../../types/provider";
import { callsOf } from "../conversation";
import { isTooLong } from "../../shared/exact-json";
import type { Call } from "../../shared/call-syntax";
import { hiddenTitles } from "../tools/shorten-enums";
import { isRisky } from "../tools/risk";
import { isSecondChoice } from "../tools/stuck-tools";
import { problemWith } from "../schema/normalise";
import { refinementProblem, validatesItself } from "../schema/standard-schema";
import type { ToolSet } from "../tools/tool-set";
import { unseenYear } from "./dates";
import type { GuardContext } from "./evidence";
import { recentWords, unseenFigure } from "./figures";
import { unseenIdentifier } from "./identifiers";
import { isInjected } from "./injection";
import { REPEATED, repeatError, timesPlanned } from "./repeats";
import { leaves, type ArgumentValue } from "./argument-values";

/** The error for an invented value. It does not quote the value, or a small model would copy it again. */
export const unseen = (
  { name, optional }: Omit<ArgumentValue, "value">,
  advice = optional ? "Leave it out, or ask." : "Look it up, or ask.",
): string => errorWithCode("unseen", `Nobody gave this ${JSON.stringify(name)}. ${advice}`);

export const NOT_ASKED_FOR = errorWithCode(
  "unasked",
  "The person did not ask for this. Use another tool, or say that you can't.",
);

function inputProblem({ name, arguments: values }: Call, tool: ProviderTool, toolSet: ToolSet) {
  const given = toolSet.descriptor(name)?.inputSchema;
  const problem = problemWith(values, tool.parameters, { skipPatterns: validatesItself(given) });
  if (problem === undefined)
    return refinementProblem(values, given, () => problemWith(values, tool.parameters));
  // The output parser turns an over-long number into a string, which a schema that wants a number refuses.
  const long = leaves("", values).find(
    (leaf) => typeof leaf.value === "string" && isTooLong(leaf.value) && problem.includes(leaf.name),
  );
  return `${problem}${long ? ` ${long.name} has too many digits to pass exactly as a number.` : ""}${hiddenTitles(tool)}`;
}

/**
 * The error that answers `call` in place of its tool, or nothing if it may run.
 * `inWords` are the numbers that the person wrote out in words.
 */
export function refusal(
  call: Call,
  toolSet: ToolSet,
  context: GuardContext,
  inWords: readonly number[] = [],
): string | undefined {
  const { conversation, plan = [call] } = context;
  const tool = toolSet.get(call.name);
  if (!tool)
    return errorWithCode("unknown_tool", `This page has no tool named ${JSON.stringify(call.name)}.`);
  const problem = inputProblem(call, tool, toolSet);
  if (problem !== undefined) return errorWithCode("invalid_input", problem);

  const earlier = callsOf(conversation.current);
  const declined = earlier.find(({ name, state }) => name === call.name && state === "cancelled");
  if (declined) return declined.result;
  // The page model is asked instead whether the person wanted the call (doubts.ts), which works in any language.
  if (!context.answersDoubts && isInjected(tool, toolSet, conversation)) {
    return errorWithCode(
      "unasked",
      "A tool's result suggested this call. It needs the person's own request.",
    );
  }
  if (!context.answersDoubts && isSecondChoice(tool, conversation.current.steps)) return NOT_ASKED_FOR;
  const invented =
    unseenIdentifier(call, tool, context) ??
    unseenFigure(call, tool, context, inWords) ??
    // A larger model can work a year out, as from an age or another calendar.
    (context.answersDoubts ? unseenYear(call, tool, context) : undefined);
  if (invented) return unseen(invented);
  return isRisky(tool) ? repeatError(call, tool, conversation.current, plan, inWords) : undefined;
}

/** The person's messages in which a number written in words would lift `refused`, the refusal of `call`. */
export function wordsToRead(
  refused: string,
  call: Call,
  toolSet: ToolSet,
  context: GuardContext,
  inWords: readonly number[],
): string[] {
  const tool = toolSet.get(call.name);
  if (!tool) return [];
  const texts = recentWords(context.conversation);
  if (refused === REPEATED) return timesPlanned(call, tool, context.plan ?? []) > 1 ? texts.slice(0, 1) : [];
  const figure = unseenFigure(call, tool, context, inWords);
  return figure && refused === unseen(figure) ? texts : [];
}
