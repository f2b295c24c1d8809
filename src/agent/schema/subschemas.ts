import type { JsonSchema } from "../../types/widget";
import { isRecord } from "../../shared/errors";

const HOLDS_SCHEMAS =
  /^(items|(prefix|additional|unevaluated)Items|(additional|unevaluated)Properties|propertyNames|contains|not|if|then|else|(all|any|one)Of)$/;
const NAMES_SCHEMAS = /^(properties|patternProperties|\$defs|definitions|dependentSchemas|dependencies)$/;

export interface Subschema {
  readonly node: JsonSchema;
  /** The keys that lead to it from the root. */
  readonly path: readonly string[];
}

/** Every schema within `node`, and never a value that only looks like one, such as a default. */
export function subschemas(node: unknown, path: readonly string[] = []): Subschema[] {
  const below = (holder: object, keys: readonly string[]) =>
    Object.entries(holder).flatMap(([key, value]) => subschemas(value, [...keys, key]));
  if (Array.isArray(node)) return below(node, path);
  if (!isRecord(node)) return [];
  const children = Object.entries(node).flatMap(([keyword, value]) => {
    if (NAMES_SCHEMAS.test(keyword) && isRecord(value)) return below(value, [...path, keyword]);
    return HOLDS_SCHEMAS.test(keyword) ? subschemas(value, [...path, keyword]) : [];
  });
  return [{ node, path }, ...children];
}

export const schemasIn = (root: unknown): JsonSchema[] => subschemas(root).map(({ node }) => node);
