import type { ProviderTool } from "../../types/provider";
import type { JsonSchema } from "../../types/widget";
import { isRecord } from "../errors";
import { schemasIn } from "../schema";

const CHOICES_CHARS = 1500;
const EXAMPLES = 8;

const isLong = (choices: unknown): choices is unknown[] =>
  Array.isArray(choices) && JSON.stringify(choices).length > CHOICES_CHARS;

/** Rewrites, in place, a long list of choices as a few examples. */
function shorten(node: JsonSchema): void {
  const branches = node.anyOf ?? node.oneOf;
  const titled = isLong(branches) && branches.every((each) => isRecord(each) && "const" in each);
  const values = titled ? (branches as JsonSchema[]).map((each) => each.const) : node.enum;
  if (!Array.isArray(values) || (!titled && !isLong(values))) return;
  if (titled) node.anyOf = node.oneOf = undefined;
  // Without their titles, the values alone may be short enough.
  node.enum = isLong(values) ? undefined : values;
  if (node.enum) return;
  node.type ??= [
    ...new Set(
      values.map((value) => (value === null ? "null" : Array.isArray(value) ? "array" : typeof value)),
    ),
  ];
  node.examples = values.filter((_, at) => at % Math.ceil(values.length / EXAMPLES) === 0);
}

/**
 * The tool as a prompt shows it. A call is still checked against the whole schema, and the error for a wrong choice
 * shows those that share words with the request. The examples never depend on the request, as a prefix may be stored.
 */
export function abridge(tool: ProviderTool): ProviderTool {
  if (JSON.stringify(tool.parameters).length <= CHOICES_CHARS) return tool;
  const parameters = structuredClone(tool.parameters);
  schemasIn(parameters).forEach(shorten);
  return { ...tool, parameters: JSON.parse(JSON.stringify(parameters)) as JsonSchema };
}
