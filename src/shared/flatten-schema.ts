import { isRecord } from "./errors";
import type { JsonSchema } from "../types/widget";

export const record = (value: unknown): JsonSchema => (isRecord(value) ? value : {});
export const list = (value: unknown): unknown[] => (Array.isArray(value) ? value : []);

/** Folds `$ref` and `allOf` into the schema that holds them. */
export function flatten(
  root: JsonSchema,
  { $ref, allOf, ...own }: JsonSchema,
  followed = new Set<unknown>(),
): JsonSchema {
  const target = typeof $ref === "string" && !followed.has($ref) ? [resolve(root, $ref)] : [];
  followed.add($ref);
  const parts = [...target, ...list(allOf)].map((part) => flatten(root, record(part), followed));
  return parts.length ? [...parts, own].reduce(merge) : own;
}

export function merge(a: JsonSchema, b: JsonSchema): JsonSchema {
  const properties = { ...record(a.properties), ...record(b.properties) };
  const required = [...list(a.required), ...list(b.required)];
  return { ...a, ...b, required, ...(Object.keys(properties).length > 0 && { properties }) };
}

function resolve(root: JsonSchema, reference: string): unknown {
  if (!/^#(\/|$)/.test(reference)) return undefined;
  const keys = unescaped(reference).split("/").slice(1);
  return keys.reduce<unknown>(
    (parent, key) => (parent as JsonSchema | undefined)?.[key.replaceAll("~1", "/").replaceAll("~0", "~")],
    root,
  );
}

/** A name such as "100%" is often left unescaped. */
export function unescaped(reference: string): string {
  try {
    return decodeURIComponent(reference);
  } catch {
    return reference;
  }
}
