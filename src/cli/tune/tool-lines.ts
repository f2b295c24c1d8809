import { isRecord } from "../../shared/errors";
import { normaliseSchema } from "../../agent/schema/normalise";
import type { JsonSchema, ToolDescriptor } from "../../types/widget";

export interface WrittenTool extends ToolDescriptor {
  /** It is absent until a chat brings it with a `+` line. */
  readonly onPage: boolean;
  readonly inputSchema: { type: "object"; properties: Record<string, JsonSchema>; required: string[] };
}

const TOOL = /^(page\s+)?(read|write|risky)\s+([^\s:]+)\s*:\s*(.*)$/i;
const PARAMETER = /^([^\s:?]+)\s*(\?)?\s*:\s*(\{.*|\(.+?\)(?:\[\])*|\S+)\s*(.*)$/;
const ANNOTATIONS = { read: { readOnlyHint: true }, write: {}, risky: { destructiveHint: true } };

/** A JSON object, or an error that names `what` was meant. */
export function parseObject(text: string, what: string): Record<string, unknown> {
  let value: unknown;
  try {
    value = JSON.parse(text);
  } catch (cause) {
    throw new Error(`${what} must be JSON: ${(cause as Error).message}`, { cause });
  }
  if (!isRecord(value)) throw new Error(`${what} must be a JSON object.`);
  return value;
}

function schemaOf(type: string): JsonSchema {
  if (type.startsWith("{")) return parseObject(type, "A schema");
  if (type.endsWith("[]")) return { type: "array", items: schemaOf(type.slice(0, -2)) };
  if (type.startsWith("("))
    return {
      type: "string",
      enum: type
        .slice(1, -1)
        .trim()
        .split(/\s*\|\s*/),
    };
  if (/^(string|integer|number|boolean)$/i.test(type)) return { type: type.toLowerCase() };
  throw new Error(`"${type}" is not a type. Use string, integer, number, boolean, (a|b) or a JSON Schema.`);
}

/** Reads a line that declares a tool, or a parameter of the last one, into `tools`. */
export function readToolLine(line: string, tools: WrittenTool[]): void {
  const [, page, kind, name, description = ""] = TOOL.exec(line) ?? [];
  if (kind && name) {
    if (tools.some((tool) => tool.name === name)) throw new Error(`There is already a tool named ${name}.`);
    const annotations = ANNOTATIONS[kind.toLowerCase() as keyof typeof ANNOTATIONS];
    const inputSchema = { type: "object" as const, properties: {}, required: [] };
    tools.push({ name, description, annotations, inputSchema, onPage: Boolean(page) });
    return;
  }
  const [, parameter, optional, type, about] = PARAMETER.exec(line) ?? [];
  const schema = tools.at(-1)?.inputSchema;
  if (!parameter || !type || !schema)
    throw new Error("Expected a tool, a parameter, or --- to start a chat.");
  schema.properties[parameter] = { ...schemaOf(type), ...(about && { description: about }) };
  if (!optional) schema.required.push(parameter);
  // The loop would silently leave out a tool whose schema is unusable.
  normaliseSchema(schema);
}
