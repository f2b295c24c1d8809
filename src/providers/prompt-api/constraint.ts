import { argumentsShape, type Shape } from "../../shared/schema-shape";
import type { ProviderTool } from "../../types/provider";
import type { JsonSchema } from "../../types/widget";

/** The schema of one answer: words for the user, or a call of one of the tools. */
export const toConstraint = (tools: readonly ProviderTool[]): JsonSchema => ({
  anyOf: [
    exactly({ reply: { type: "string" } }),
    ...tools.map(({ name, parameters }) =>
      exactly({ tool: { const: name }, arguments: schemaOf(argumentsShape(parameters)) }),
    ),
  ],
});

const exactly = (properties: Record<string, JsonSchema>): JsonSchema => ({
  type: "object",
  properties,
  required: Object.keys(properties),
  additionalProperties: false,
});

/** One keyword that the browser does not support would fail the whole generation, so only structure is written. */
function schemaOf(shape: Shape): JsonSchema {
  switch (shape.kind) {
    case "literal":
      return { enum: [shape.value] };
    case "union": {
      const values = shape.options.flatMap((option) => (option.kind === "literal" ? [option.value] : []));
      return values.length === shape.options.length
        ? { enum: values }
        : { anyOf: shape.options.map(schemaOf) };
    }
    case "array":
      return { type: "array", items: schemaOf(shape.items) };
    case "object":
      return {
        type: "object",
        properties: Object.fromEntries(shape.properties.map(({ name, shape }) => [name, schemaOf(shape)])),
        required: shape.properties.filter(({ required }) => required).map(({ name }) => name),
        additionalProperties: shape.open,
      };
    case "integer":
      return { type: "number" };
    case "any":
      return {};
    case "map":
      return { type: "object" };
    default:
      return { type: ["date", "time", "code"].includes(shape.kind) ? "string" : shape.kind };
  }
}
