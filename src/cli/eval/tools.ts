import type { Schema } from "@cfworker/json-schema";
import { listTools } from "../../agent/tools/tool-set";
import type { JsonSchema, ToolDescriptor } from "../../types/widget";
import { assertShape, readLines } from "./json-lines";

/** Only the name is checked: what the loop makes of the rest is part of what is measured. */
export const TOOL: Schema = {
  type: "object",
  required: ["name"],
  properties: { name: { type: "string", minLength: 1 } },
};

export const readTools = (file: string): Promise<ToolDescriptor[]> =>
  readLines(file, (tool) => {
    assertShape(tool, TOOL);
    return tool as ToolDescriptor;
  });

/** Tools are often copied from a model's API, where the schema has another name. */
export function withInputSchema(tool: ToolDescriptor): ToolDescriptor {
  const schemas = tool as Partial<Record<"inputSchema" | "parameters" | "input_schema", JsonSchema>>;
  const inputSchema = schemas.inputSchema ?? schemas.parameters ?? schemas.input_schema;
  return inputSchema ? { ...tool, inputSchema } : tool;
}

/** A tool that the model was never shown would otherwise pass for one that it overlooked. */
export function unusable(tools: readonly ToolDescriptor[]): string[] {
  const reasons: string[] = [];
  const toolSet = listTools(tools, (tool, reason) => reasons.push(`${tool}: ${reason}`));
  for (const name of toolSet.names) toolSet.get(name);
  return reasons;
}

/** Puts a page's own tools among the extra ones, at a place that `id` fixes, so that being first cannot help. */
export function mixIn(own: readonly ToolDescriptor[], extra: readonly ToolDescriptor[], id: string) {
  const names = new Set(own.map(({ name }) => name));
  const others = extra.filter(({ name }) => !names.has(name));
  const place = Buffer.from(id).reduce((hash, byte) => (hash * 31 + byte) % (others.length + 1), 0);
  return others.toSpliced(place, 0, ...own);
}
