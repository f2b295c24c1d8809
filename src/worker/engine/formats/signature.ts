import type { ProviderTool } from "../../../types/provider";
import { argumentsShape, type Member, type Shape } from "../grammar/shape";
import { spacedJson } from "../json";

/** A tool in about a third of the tokens that its JSON Schema takes. */
export function signature({ name, description, parameters }: ProviderTool): string {
  const shape = argumentsShape(parameters);
  const inside = shape.kind === "object" ? shape.members.map(member).join(", ") : typeOf(shape);
  return `${name}(${inside}): ${oneLine(description)}`;
}

const oneLine = (text: string) => text.replace(/\s+/g, " ").trim();

const member = ({ name, required, shape, description }: Member): string =>
  `${name}${required ? "" : "?"}: ${typeOf(shape)}${description ? ` (${oneLine(description)})` : ""}`;

function typeOf(shape: Shape): string {
  switch (shape.kind) {
    case "literal":
      return spacedJson(shape.value);
    case "union":
      return shape.options.map(typeOf).join("|");
    case "array":
      return `[${typeOf(shape.items)}]`;
    case "object":
      return `{${shape.members.map(member).join(", ")}}`;
    case "map":
      return "object";
    default:
      return shape.kind;
  }
}
