import type { ProviderTool } from "../../types/provider";
import type { JsonSchema } from "../../types/widget";
import { list, record } from "../../shared/flatten-schema";
import { schemasIn } from "../schema/subschemas";

const CHOICES_CHARS = 1500;
const EXAMPLES = 8;
/** Titles are all that gives opaque values a meaning, so a list that has them is kept for longer. */
const TITLED_CHARS = 3000;

/** The branches of a union of constants, or none if `node` is anything else. */
function choicesOf(node: JsonSchema): JsonSchema[] {
  const branches = list(node.anyOf ?? node.oneOf)
    .map(record)
    .map((each) => (each.type === "null" ? { const: null } : each));
  return branches.every((each) => "const" in each) ? branches : [];
}

/** The lines `"value" (title)` of a list of titled choices that is too long to show. */
function longTitles(node: JsonSchema): string | undefined {
  const choices = choicesOf(node);
  if (!choices.some(({ title }) => title)) return undefined;
  const lines = choices
    .map((each) => `\n${JSON.stringify(each.const)} (${String(each.title ?? each.const)})`)
    .join("");
  return lines.length > TITLED_CHARS ? lines : undefined;
}

/** The titled choices that `shortenEnums` leaves out, for the error that answers a wrong one. */
export const hiddenTitles = ({ parameters }: ProviderTool): string =>
  schemasIn(parameters).map(longTitles).join("");

/** Rewrites, in place, a long list of choices as a few examples, or as none where only titles would explain them. */
function shorten(node: JsonSchema): void {
  const choices = choicesOf(node);
  const isTitled = choices.some(({ title }) => title);
  const values = choices.length > 0 ? choices.map((each) => each.const) : list(node.enum);
  if (isTitled ? !longTitles(node) : JSON.stringify(values).length <= CHOICES_CHARS) return;
  node.enum = undefined;
  if (choices.length > 0) node.anyOf = node.oneOf = undefined;
  node.type ??= [
    ...new Set(
      values.map((value) => (value === null ? "null" : Array.isArray(value) ? "array" : typeof value)),
    ),
  ];
  if (!isTitled) node.examples = values.filter((_, at) => at % Math.ceil(values.length / EXAMPLES) === 0);
}

function shortened(tool: ProviderTool): ProviderTool {
  if (JSON.stringify(tool.parameters).length <= CHOICES_CHARS) return tool;
  const parameters = structuredClone(tool.parameters);
  schemasIn(parameters).forEach(shorten);
  return { ...tool, parameters: JSON.parse(JSON.stringify(parameters)) as JsonSchema };
}

/** A cache, since fitting one prompt selects the same tools many times. */
const shortenedTools = new WeakMap<ProviderTool, ProviderTool>();

/**
 * The tool as a prompt shows it. A call is still checked against the whole schema, and the error for a wrong choice
 * shows those that share words with the request. The examples never depend on the request, as a prefix may be stored.
 */
export function shortenEnums(tool: ProviderTool): ProviderTool {
  const short = shortenedTools.get(tool) ?? shortened(tool);
  shortenedTools.set(tool, short);
  return short;
}
