import { isRecord } from "../../shared/errors";
import type { ProviderTool } from "../../types/provider";
import type { JsonSchema } from "../../types/widget";
import { flatten, list, record } from "../../shared/flatten-schema";

/** Keywords that say how a value is written, or how far it may go. */
const NOTES = [
  "format",
  "pattern",
  "minimum",
  "maximum",
  "exclusiveMinimum",
  "exclusiveMaximum",
  "minItems",
  "maxItems",
  "default",
  "examples",
];
/** References can make a small schema stand for a huge tree. Past this many properties, or this deep, none are shown. */
const LIMITS = { properties: 200, depth: 4 };

const text = (value: unknown): string => (typeof value === "string" ? value.replace(/\s+/g, " ").trim() : "");

/**
 * A tool as a line, and a line for each property of its arguments, indented by depth:
 *
 *     book: Book a table.
 *      guests: "1" (1 person)|"2" (2 people)
 *      day?: string format=date When to come
 *
 * It is much shorter than the JSON Schema, and the same whichever generator wrote that.
 */
export function signature({ name, description, parameters: root }: ProviderTool): string {
  let shown = 0;
  const read = (schema: unknown) => flatten(root, record(schema));
  const branchesOf = (schema: JsonSchema) => list(schema.anyOf ?? schema.oneOf).map(read);

  /** The schema, and each alternative or item within it. Any of them may hold properties or notes. */
  const partsOf = (schema: JsonSchema, depth = 0): JsonSchema[] => {
    const inner = [...branchesOf(schema), ...(isRecord(schema.items) ? [read(schema.items)] : [])];
    return [schema, ...(depth < 2 ? inner.flatMap((each) => partsOf(each, depth + 1)) : [])];
  };

  function typeOf(schema: JsonSchema, depth = 0): string {
    if (depth > 2) return "any";
    if ("const" in schema) {
      const title = depth > 0 && text(schema.title);
      return JSON.stringify(schema.const) + (title && title !== String(schema.const) ? ` (${title})` : "");
    }
    const branches = branchesOf(schema).map((branch) => typeOf({ type: schema.type, ...branch }, depth + 1));
    if (branches.length > 0) return [...new Set(branches)].join("|");
    if (Array.isArray(schema.enum)) return schema.enum.map((value) => JSON.stringify(value)).join("|");
    const types = [schema.type ?? (schema.properties ? "object" : schema.items ? "array" : "any")].flat();
    return types
      .map((type) => (type === "array" ? `(${typeOf(read(schema.items), depth + 1)})[]` : text(type)))
      .join("|");
  }

  function propertyLines(parent: JsonSchema, depth: number): string[] {
    if (depth > LIMITS.depth) return [];
    return partsOf(parent).flatMap(({ properties, required }) =>
      Object.entries(record(properties)).flatMap(([property, given]) => {
        if (given === false || ++shown > LIMITS.properties) return [];
        const schema = read(given);
        const notes = partsOf(schema).flatMap((part) =>
          NOTES.flatMap((note) =>
            part[note] === undefined ? [] : `${note}=${text(part[note]) || JSON.stringify(part[note])}`,
          ),
        );
        const head = `${property}${list(required).includes(property) ? "" : "?"}:`;
        // Zod leaves the description of a nullable value, or of a list's items, on that inner schema.
        const described = partsOf(schema).find(
          (part) => part.description && (part === schema || !("const" in part)),
        );
        const about = text(described?.description) || text(schema.title);
        const line = [head, typeOf(schema), ...notes, about].join(" ");
        return [" ".repeat(depth) + line.trimEnd(), ...propertyLines(schema, depth + 1)];
      }),
    );
  }

  return [`${name}: ${text(description)}`, ...propertyLines(read(root), 1)].join("\n");
}
