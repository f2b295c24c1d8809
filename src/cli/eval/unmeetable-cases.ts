import { isRecord, messageOf } from "../../shared/errors";
import { leaves } from "../../agent/guards/argument-values";
import { normaliseSchema, problemWith } from "../../agent/schema/normalise";
import { argumentsShape, type Shape } from "../../shared/schema-shape";
import type { JsonSchema, ToolDescriptor } from "../../types/widget";
import { looselyEqual, type Expected } from "./match";

/** Whether the model could write a value that the matching takes for `value`. */
function canWrite(shape: Shape, value: unknown): boolean {
  switch (shape.kind) {
    case "any":
      return true;
    case "literal":
      return looselyEqual(shape.value, value);
    case "union":
      return shape.options.some((option) => canWrite(option, value));
    case "integer":
      return Number.isInteger(value);
    case "number":
    case "boolean":
      return typeof value === shape.kind;
    case "array":
      return Array.isArray(value) && value.every((item) => canWrite(shape.items, item));
    case "map":
      return isRecord(value);
    case "object":
      return (
        isRecord(value) &&
        Object.keys(value).every((key) => shape.properties.some(({ name }) => name === key)) &&
        shape.properties.every(({ name, required, shape: property }) =>
          Object.hasOwn(value, name) ? canWrite(property, value[name]) : !required,
        )
      );
    default:
      return typeof value === "string";
  }
}

/** Strings are matched loosely, so a valid one may meet an invalid label. Only a value that holds no string is validated. */
function isInBounds({ $id, $defs, definitions, properties }: JsonSchema, name: string, value: unknown) {
  if (leaves(name, value).some((leaf) => typeof leaf.value === "string")) return true;
  return !problemWith({ [name]: value }, { $id, $defs, definitions, properties });
}

function obstacle(shape: Shape, schema: JsonSchema, entry: Expected): string | undefined {
  if (shape.kind === "union") {
    const obstacles = shape.options.map((option) => obstacle(option, schema, entry));
    return obstacles.every(Boolean) ? obstacles[0] : undefined;
  }
  if (shape.kind !== "object") return undefined;
  const { args = {}, optional = [] } = entry;
  const values = new Map(Object.entries(args));
  const needed = [
    ...shape.properties.filter(({ required }) => required).map(({ name }) => name),
    ...[...values.keys()].filter((name) => values.get(name)?.length && !optional.includes(name)),
  ];
  for (const name of needed) {
    const property = shape.properties.find((each) => each.name === name);
    const listed = values.get(name) ?? [];
    if (!property) return `It has no parameter "${name}".`;
    if (listed.length === 0) return `It requires "${name}", for which args lists no value.`;
    if (!listed.some((value) => canWrite(property.shape, value) && isInBounds(schema, name, value)))
      return `Its schema allows none of ${JSON.stringify(listed)} for "${name}".`;
  }
  return undefined;
}

function obstacleIn(tool: ToolDescriptor | undefined, entry: Expected): string | undefined {
  try {
    const schema = normaliseSchema(tool?.inputSchema);
    return obstacle(argumentsShape(schema), schema, entry);
  } catch (error) {
    return messageOf(error);
  }
}

/** Why no call could ever meet a case's label, which would otherwise pass for the model's mistake. */
export function whyUnmeetable(expect: readonly Expected[], tools: readonly ToolDescriptor[]) {
  for (const entry of expect) {
    const tool = tools.find(({ name }) => name === entry.name);
    const cause = obstacleIn(tool, entry);
    if (cause) return `No call to ${entry.name} can meet the label. ${cause}`;
  }
  return undefined;
}
