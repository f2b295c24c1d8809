import { dereference, validate } from "@cfworker/json-schema";
import type { JsonSchema } from "../types/widget";
import { isRecord, messageOf } from "./errors";
import { unicodePattern } from "./pattern";

const SCHEMA_CHARS = 64_000;
const TYPES = new Set<unknown>(["object", "array", "string", "number", "integer", "boolean", "null"]);
const HOLDS_SCHEMAS =
  /^(items|(prefix|additional|unevaluated)Items|(additional|unevaluated)Properties|propertyNames|contains|not|if|then|else|(all|any|one)Of)$/;
const NAMES_SCHEMAS = /^(properties|patternProperties|\$defs|definitions|dependentSchemas|dependencies)$/;

/** Every schema within `node`, and never a value that only looks like one, such as a default. */
export function schemasIn(node: unknown): JsonSchema[] {
  if (Array.isArray(node)) return node.flatMap(schemasIn);
  if (!isRecord(node)) return [];
  const children = Object.entries(node).map(([keyword, value]) => {
    if (NAMES_SCHEMAS.test(keyword) && isRecord(value)) return Object.values(value);
    return HOLDS_SCHEMAS.test(keyword) ? value : undefined;
  });
  return [node, ...schemasIn(children)];
}

/** Rewrites, in place, what OpenAPI and older drafts say in their own way. */
function modernise(node: JsonSchema): void {
  const types = [node.type ?? []].flat();
  const unknown = types.find((type) => !TYPES.has(type));
  if (unknown !== undefined) throw new Error(`${JSON.stringify(unknown)} is not a JSON Schema type.`);
  if (node.nullable === true) {
    if (types.length > 0) node.type = [...new Set([...types, "null"])];
    if (Array.isArray(node.enum)) node.enum = [...new Set([...(node.enum as unknown[]), null])];
    for (const union of [node.anyOf, node.oneOf]) if (Array.isArray(union)) union.push({ type: "null" });
  }
  for (const [flag, bound] of [
    ["exclusiveMinimum", "minimum"],
    ["exclusiveMaximum", "maximum"],
  ] as const) {
    if (typeof node[flag] === "boolean") node[flag] = node[flag] ? node[bound] : undefined;
  }
  if (typeof node.pattern === "string") node.pattern = unicodePattern(node.pattern);
  if (isRecord(node.patternProperties)) {
    const entries = Object.entries(node.patternProperties);
    node.patternProperties = Object.fromEntries(entries.map(([key, value]) => [unicodePattern(key), value]));
  }
  // The validator's check of "url" can backtrack for minutes.
  if (node.format === "url") node.format = "uri";
  if (!Array.isArray(node.required)) delete node.required;
  delete node.nullable;
  delete node.$schema;
}

const copy = (schema: JsonSchema) => JSON.parse(JSON.stringify(schema)) as JsonSchema;

/** A tool's schema as providers and the validator read it. Throws, with the reason, if it is unusable. */
export function normaliseSchema(given: unknown): JsonSchema {
  const text = typeof given === "string" ? given.trim() : JSON.stringify(given ?? null);
  if (text.length > SCHEMA_CHARS) throw new Error(`Its schema is over ${SCHEMA_CHARS} characters long.`);
  const schema: unknown = JSON.parse(text || "null");
  if (schema === null || schema === true || text === "{}") return { type: "object", properties: {} };
  if (!isRecord(schema) || ![schema.type ?? "object"].flat().includes("object")) {
    throw new Error("Its schema does not describe an object.");
  }
  const nodes = schemasIn(schema);
  nodes.forEach(modernise);
  schema.type = "object";
  if (text.includes('"$ref"')) {
    const known = dereference(schema);
    const loose = nodes.find((node) => node.$ref && !(String(node.__absolute_ref__) in known));
    if (loose) throw new Error(`Its schema refers to ${String(loose.$ref)}, which it does not hold.`);
  }
  return copy(schema);
}

/** What is wrong with `input`, in words for the model, or nothing when it fits `schema`. */
export function problemWith(input: unknown, schema: JsonSchema): string | undefined {
  try {
    // The validator writes on the schema that it is given.
    const { valid, errors } = validate(input, copy(schema));
    if (valid) return undefined;
    const causes = errors.filter(({ keyword }) => !/^(properties|items|\$ref|false)$/.test(keyword));
    return (causes.length > 0 ? causes : errors)
      .slice(0, 3)
      .map(({ instanceLocation, error }) => `${decodeURI(instanceLocation.slice(2))} ${error}`.trim())
      .join(" ");
  } catch (cause) {
    return messageOf(cause);
  }
}
