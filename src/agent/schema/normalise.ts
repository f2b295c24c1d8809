import { validate } from "@cfworker/json-schema";
import type { JsonSchema } from "../../types/widget";
import { isRecord, messageOf } from "../../shared/errors";
import { leaves } from "../guards/argument-values";
import { unicodePattern } from "./unicode-regex";
import { rewriteWithReferences } from "./references";
import { jsonSchemaOf } from "./standard-schema";
import { schemasIn } from "./subschemas";

const SCHEMA_CHARS = 64_000;
const TYPES = new Set<unknown>(["object", "array", "string", "number", "integer", "boolean", "null"]);

/** Gemini's schemas write types in capitals. */
const typesOf = ({ type }: JsonSchema): unknown[] =>
  [type ?? []].flat().map((each) => (typeof each === "string" ? each.toLowerCase() : each));

/** OpenAPI's `nullable`. A reference, or the like, would still refuse null, so it becomes one of two choices. */
function allowNull(node: JsonSchema): void {
  if (node.type) node.type = [...new Set([...typesOf(node), "null"])];
  if (Array.isArray(node.enum)) node.enum = [...new Set([...(node.enum as unknown[]), null])];
  const { $ref, allOf, anyOf, oneOf, const: only } = node;
  if ($ref || allOf || only !== undefined) {
    node.$ref = node.allOf = node.oneOf = node.const = undefined;
    node.anyOf = [{ $ref, allOf, anyOf, oneOf, const: only }, { type: "null" }];
    return;
  }
  for (const union of [anyOf, oneOf].filter(Array.isArray))
    if (!union.some((each) => isRecord(each) && typesOf(each).includes("null"))) union.push({ type: "null" });
}

function modernisePatterns(node: JsonSchema): void {
  // Chromium describes a form's time, month and week fields with a regular expression in `format`.
  if (typeof node.format === "string" && node.format.startsWith("^")) {
    node.pattern ??= node.format;
    node.format = undefined;
  }
  if (typeof node.pattern === "string") node.pattern = unicodePattern(node.pattern);
  if (isRecord(node.patternProperties)) {
    const entries = Object.entries(node.patternProperties);
    node.patternProperties = Object.fromEntries(
      entries.map(([key, value]) => [unicodePattern(key) ?? "", value]),
    );
  }
  // The validator's check of "url" can backtrack for minutes.
  if (node.format === "url") node.format = "uri";
}

/** Rewrites, in place, what OpenAPI, older drafts and other languages' generators say in their own way. */
function modernise(node: JsonSchema): void {
  // Some generators write null for every keyword that is not set.
  for (const [keyword, value] of Object.entries(node))
    if (value === null && keyword !== "const" && keyword !== "default") node[keyword] = undefined;
  const types = typesOf(node);
  const unknown = types.find((type) => !TYPES.has(type));
  if (unknown !== undefined) throw new Error(`${JSON.stringify(unknown)} is not a JSON Schema type.`);
  if (node.type) node.type = Array.isArray(node.type) ? types : types[0];
  // Gemini's schemas write the choices of a number as strings.
  if (Array.isArray(node.enum) && types.length === 1 && (types[0] === "integer" || types[0] === "number"))
    node.enum = node.enum.map((value: unknown) => (value === String(Number(value)) ? Number(value) : value));
  if (node.nullable === true) allowNull(node);
  for (const [flag, bound] of [
    ["exclusiveMinimum", "minimum"],
    ["exclusiveMaximum", "maximum"],
  ] as const) {
    if (typeof node[flag] === "boolean") node[flag] = node[flag] ? node[bound] : undefined;
  }
  modernisePatterns(node);
  if (!Array.isArray(node.required)) delete node.required;
  delete node.nullable;
  delete node.$schema;
}

const copy = (schema: JsonSchema) => JSON.parse(JSON.stringify(schema)) as JsonSchema;

/** A tool's schema as providers and the validator read it. Throws, with the reason, if it is unusable. */
export function normaliseSchema(given: unknown): JsonSchema {
  const text = JSON.stringify(jsonSchemaOf(given) ?? null) as string | undefined;
  if (text && text.length > SCHEMA_CHARS)
    throw new Error(`Its schema is over ${SCHEMA_CHARS} characters long.`);
  const schema: unknown = text && JSON.parse(text);
  if (schema === null || schema === true || text === "{}") return { type: "object", properties: {} };
  if (!isRecord(schema) || (schema.type && !typesOf(schema).includes("object"))) {
    throw new Error("Its schema does not describe an object.");
  }
  rewriteWithReferences(schema, modernise);
  return copy({ ...schema, type: "object" });
}

/** A web address as browsers show it. The validator's "uri" takes only ASCII. */
const WIDE_ADDRESS = /^https?:\/\/(?=.*\P{ASCII})\S+$/u;

/** What is wrong with `input`, in words for the model, or nothing when it fits `schema`. */
export function problemWith(
  input: unknown,
  schema: JsonSchema,
  { skipPatterns = false } = {},
): string | undefined {
  try {
    // The validator modifies the schema that it is given.
    const own = copy(schema);
    if (leaves("", input).some(({ value }) => WIDE_ADDRESS.test(String(value))))
      for (const node of schemasIn(own)) if (node.format === "uri") delete node.format;
    if (skipPatterns) for (const node of schemasIn(own)) delete node.pattern;
    const { valid, errors } = validate(input, own);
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
