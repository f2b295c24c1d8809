import type { JsonSchema } from "../types/widget";
import { flatten, list, merge, record } from "./flatten-schema";

/**
 * A schema's structure, without its bounds or patterns. Those are left to validation: a grammar that
 * enforced "at most 20" would quietly turn a request for 25 into one for 2. Nor may a grammar enforce
 * `integer`, which would do the same to 2.5. A `map` is an object with any properties, and an `open` object's
 * schema allows others besides those that it names.
 */
export type Shape =
  | { readonly kind: "any" | "map" | "string" | "date" | "time" | "number" | "integer" | "boolean" }
  | { readonly kind: "code"; readonly length: number }
  | { readonly kind: "literal"; readonly value: unknown }
  | { readonly kind: "union"; readonly options: readonly Shape[] }
  | { readonly kind: "array"; readonly items: Shape }
  | { readonly kind: "object"; readonly properties: readonly Property[]; readonly open: boolean };

export interface Property {
  readonly name: string;
  readonly required: boolean;
  readonly shape: Shape;
}

const ANY: Shape = { kind: "any" };
/** References can make a small schema stand for a huge tree. Past this many nodes, or this deep, anything goes. */
const LIMITS = { nodes: 500, depth: 6 };

/** The shape of a tool's arguments, which are always an object. */
export function argumentsShape(root: JsonSchema): Shape {
  let nodes = 0;

  function shapeOf(given: unknown, depth: number): Shape {
    // Once the nodes are used up, only the arguments themselves still get a shape.
    const deepest = ++nodes > LIMITS.nodes ? 1 : LIMITS.depth;
    if (depth > deepest) return ANY;
    const schema = flatten(root, record(given));
    if ("const" in schema) return { kind: "literal", value: schema.const };
    if (list(schema.enum).length)
      return union(list(schema.enum).map((value) => ({ kind: "literal", value })));

    const { anyOf, oneOf, ...shared } = schema;
    const branches = list(anyOf ?? oneOf);
    if (branches.length)
      return union(branches.map((each) => shapeOf(merge(shared, flatten(root, record(each))), depth + 1)));

    const implied = schema.properties || depth === 0 ? "object" : schema.items ? "array" : "any";
    return union([schema.type ?? implied].flat().map((type) => typed(type, schema, depth)));
  }

  function typed(type: unknown, schema: JsonSchema, depth: number): Shape {
    if (type === "string") return stringShape(schema);
    if (type === "number" || type === "integer" || type === "boolean") return { kind: type };
    if (type === "null") return { kind: "literal", value: null };
    if (type === "array")
      return { kind: "array", items: schema.prefixItems ? ANY : shapeOf(schema.items, depth + 1) };
    if (type !== "object") return ANY;

    const properties = record(schema.properties);
    const required = list(schema.required).map(String);
    const names = [...new Set([...Object.keys(properties), ...required])].filter(
      (name) => properties[name] !== false,
    );
    const others = schema.patternProperties ?? schema.additionalProperties;
    const isFreeForm = Boolean(others ?? depth > 0);
    if (names.length === 0 && isFreeForm) return { kind: "map" };
    const named = names.map((name) => ({
      name,
      shape: shapeOf(properties[name], depth + 1),
      required: required.includes(name),
    }));
    return { kind: "object", properties: named, open: Boolean(others) };
  }

  const objects = options(shapeOf(root, 0)).filter(({ kind }) => kind === "object" || kind === "map");
  return objects.length ? union(objects) : { kind: "map" };
}

/** Dates, times and letter codes are enforced, since their patterns say how a value is written and not which it is. */
function stringShape({ format, pattern }: JsonSchema): Shape {
  const form = String(pattern).replaceAll("[0-9]", "\\d");
  if (format === "date" || form === String.raw`^\d{4}-\d{2}-\d{2}$`) return { kind: "date" };
  if (form === String.raw`^\d{2}:\d{2}$` || form === String.raw`^([01]\d|2[0-3]):[0-5]\d$`)
    return { kind: "time" };
  const letters = /^\^\[A-Z\]\{([2-4])\}\$$/.exec(form)?.[1];
  return letters ? { kind: "code", length: Number(letters) } : { kind: "string" };
}

const options = (shape: Shape): readonly Shape[] => (shape.kind === "union" ? shape.options : [shape]);

function union(shapes: readonly Shape[]): Shape {
  const flat = shapes.flatMap(options);
  return flat.length > 1 ? { kind: "union", options: flat } : (flat[0] ?? ANY);
}
