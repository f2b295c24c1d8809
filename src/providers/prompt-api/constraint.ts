import { isRecord } from "../../shared/errors";
import type { ProviderTool } from "../../types/provider";
import type { JsonSchema } from "../../types/widget";

/** The schema of one answer: words for the user, or a call of one of the tools. */
export const toConstraint = (tools: readonly ProviderTool[]): JsonSchema => ({
  anyOf: [
    exactly({ reply: { type: "string" } }),
    ...tools.map(({ name, parameters }) =>
      exactly({ tool: { const: name }, arguments: shapeOf({ ...parameters, type: "object" }) }),
    ),
  ],
});

const exactly = (properties: Record<string, JsonSchema>): JsonSchema => ({
  type: "object",
  properties,
  required: Object.keys(properties),
  additionalProperties: false,
});

/**
 * Keeps only a schema's structure. One keyword that the browser does not support would fail the whole
 * generation, and the loop checks each call against the full schema anyway.
 */
function shapeOf(schema: unknown): JsonSchema {
  if (!isRecord(schema)) return {};
  const { type, properties, required, items, additionalProperties, patternProperties } = schema;
  const choices = "const" in schema ? [schema.const] : schema.enum;
  if (Array.isArray(choices) && choices.length > 0) return { enum: choices };
  if (isRecord(properties)) {
    const names = Object.keys(properties);
    return {
      type,
      properties: Object.fromEntries(names.map((name) => [name, shapeOf(properties[name])])),
      required: names.filter((name) => Array.isArray(required) && required.includes(name)),
      additionalProperties: Boolean(additionalProperties ?? patternProperties),
    };
  }
  const branches = schema.anyOf ?? schema.oneOf;
  if (Array.isArray(branches)) return { type, anyOf: branches.map(shapeOf) };
  return isRecord(items) && !schema.prefixItems ? { type, items: shapeOf(items) } : { type };
}
