import type { ProviderTool } from "../../types/provider";
import { isRecord } from "../../shared/errors";
import type { Call } from "../../shared/call-syntax";
import { schemasIn } from "../schema/subschemas";

/** One string or number in a call's arguments, at any depth. */
export interface ArgumentValue {
  /** The name of the nearest property that holds it. */
  readonly name: string;
  readonly value: string | number;
  /** Whether the argument that it is part of could be left out. */
  readonly optional: boolean;
}

export function leaves(name: string, value: unknown): Omit<ArgumentValue, "optional">[] {
  if (Array.isArray(value)) return value.flatMap((item) => leaves(name, item));
  if (isRecord(value)) return Object.entries(value).flatMap((entry) => leaves(...entry));
  return typeof value === "string" || typeof value === "number" ? [{ name, value }] : [];
}

/** The values that the model wrote freely. A choice or default that the schema lists cannot have been made up. */
export function freeValues(call: Call, { parameters }: ProviderTool): ArgumentValue[] {
  const listed = new Set(
    schemasIn(parameters).flatMap((node) => [node.enum, node.const, node.default].flat()),
  );
  const required = [parameters.required].flat();
  return Object.entries(call.arguments).flatMap(([argument, whole]) =>
    leaves(argument, whole)
      .filter(({ value }) => !listed.has(value))
      .map((leaf) => ({ ...leaf, optional: !required.includes(argument) })),
  );
}
