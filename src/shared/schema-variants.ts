import type { JsonSchema } from "../types/widget";
import { isRecord } from "./errors";
import { flatten, list, record } from "./flatten-schema";

/** A value that a schema lists. */
export interface Choice {
  readonly value: unknown;
  /** As a select's options and MCP's `enumNames` give it. */
  readonly title?: string;
}

/** A schema, and each of its alternatives. Any of them may hold the title, properties or items. */
export function variantsOf(schema: unknown, root: JsonSchema, depth = 0): JsonSchema[] {
  const own = flatten(root, record(schema));
  const branches = depth < 2 ? list(own.anyOf ?? own.oneOf) : [];
  return [own, ...branches.flatMap((branch) => variantsOf(branch, root, depth + 1))];
}

export const propertyIn = (variants: readonly JsonSchema[], name: string): JsonSchema | undefined =>
  variants.map(({ properties }) => record(properties)[name]).find(isRecord);

export const itemsIn = (variants: readonly JsonSchema[]): unknown =>
  variants.find(({ items }) => items)?.items;

export const textIn = (value: unknown): string => (typeof value === "string" ? value.trim() : "");

/** Each listed value once. A form's schema lists it twice, and gives it a title only in one place. */
export function choicesIn(variants: readonly JsonSchema[]): Choice[] {
  const titles = new Map<unknown, string | undefined>();
  for (const each of variants) {
    const values = "const" in each ? [each.const] : list(each.enum);
    const given = values.length === 1 && each !== variants[0] ? [each.title] : list(each.enumNames);
    values.forEach((value, at) => titles.set(value, titles.get(value) ?? (textIn(given[at]) || undefined)));
  }
  return Array.from(titles, ([value, title]) => ({ value, title }));
}
