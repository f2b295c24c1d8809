import { merge, type Observable } from "rxjs";
import { isRecord } from "../shared/errors";
import { check } from "../shared/options";
import { jsonSchemaOf } from "../agent/schema/standard-schema";
import type { ToolAnnotations, ToolDescriptor } from "../types/widget";

/** The shape that WebMCP's `registerTool` takes. */
export interface Tool {
  readonly name: string;
  /** What a visitor sees the tool called. */
  readonly title?: string;
  readonly description: string;
  /** A JSON Schema, or a Standard Schema such as Zod's. */
  readonly inputSchema?: object;
  readonly annotations?: ToolAnnotations;
  /** Marks a tool that fills in a form and waits. It emits when the person submits that form. */
  readonly submitted$?: Observable<unknown>;
  /** `input` obeys `inputSchema`. The result may be text, JSON data or an MCP result. */
  execute(input: Record<string, unknown>, options: { signal: AbortSignal }): unknown;
}

/** Lists tools that come and go. It is asked at the start of a reply and around every call. */
export interface ToolSource {
  (): readonly Tool[] | Promise<readonly Tool[]>;
  readonly changes$?: Observable<unknown>;
}

export type Tools = ToolSource | readonly (Tool | ToolSource)[];

const isSource = (each: Tool | ToolSource) => typeof each === "function";

function checked(tool: Tool): Tool {
  const valid = isRecord(tool) && typeof tool.execute === "function";
  check("A tool", isRecord(tool) ? tool.name : tool, valid, "an object with an execute function");
  return tool;
}

/** Joins tools and sources into one source. Of two tools with one name, the earlier counts. */
export function joinTools(tools: Tools): Required<Pick<ToolSource, "changes$">> & (() => Promise<Tool[]>) {
  check("tools", tools, typeof tools === "function" || Array.isArray(tools), "an array or a function");
  const entries = [tools].flat().map((each) => (isSource(each) ? each : checked(each)));
  const list = async () =>
    (await Promise.all(entries.map(async (each) => (isSource(each) ? each() : [each])))).flat().map(checked);
  const changes$ = merge(...entries.filter(isSource).flatMap((source) => source.changes$ ?? []));
  return Object.assign(list, { changes$ });
}

/** Zod's objects throw when they are read through a reactive proxy of Vue's, which keeps its target here. */
const unproxied = (schema: Tool["inputSchema"]): unknown =>
  (Object(schema) as { __v_raw?: unknown }).__v_raw ?? schema;

export const describe = ({ name, title, description, inputSchema, annotations }: Tool): ToolDescriptor => ({
  name,
  ...(title && { title }),
  description,
  // The loop reads an absent schema, one given as JSON text, and a Standard Schema.
  inputSchema: unproxied(inputSchema) as ToolDescriptor["inputSchema"],
  annotations,
});

/** A tool as plain JSON, which stays as it is when the page changes the tool, and which a view can save. */
export function snapshot(tool: Tool): ToolDescriptor {
  const described = describe(tool);
  try {
    return JSON.parse(
      JSON.stringify({ ...described, inputSchema: jsonSchemaOf(described.inputSchema) }),
    ) as ToolDescriptor;
  } catch {
    // The loop cannot read that schema either, and leaves the tool out.
    return { name: tool.name, description: tool.description, inputSchema: {} };
  }
}
