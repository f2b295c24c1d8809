import { merge, type Observable } from "rxjs";
import { isRecord } from "../agent/errors";
import { check } from "../agent/settings";
import type { ToolAnnotations, ToolDescriptor, ToolOutput } from "../types/widget";

/** The shape that WebMCP's `registerTool` takes. */
export interface Tool {
  readonly name: string;
  readonly description: string;
  readonly inputSchema?: object;
  readonly annotations?: ToolAnnotations;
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
export function sourceOf(tools: Tools): Required<Pick<ToolSource, "changes$">> & (() => Promise<Tool[]>) {
  check("tools", tools, typeof tools === "function" || Array.isArray(tools), "an array or a function");
  const entries = [tools].flat().map((each) => (isSource(each) ? each : checked(each)));
  const list = async () =>
    (await Promise.all(entries.map(async (each) => (isSource(each) ? each() : [each])))).flat().map(checked);
  const changes$ = merge(...entries.filter(isSource).flatMap((source) => source.changes$ ?? []));
  return Object.assign(list, { changes$ });
}

export const describe = ({ name, description, inputSchema, annotations }: Tool): ToolDescriptor => ({
  name,
  description,
  // The loop reads an absent schema, and one given as JSON text.
  inputSchema: inputSchema as ToolDescriptor["inputSchema"],
  annotations,
});

/** Data may have a `content` of its own, as a list of posts does, so the blocks are looked at too. */
export const isOutput = (value: unknown): value is ToolOutput =>
  isRecord(value) &&
  Array.isArray(value.content) &&
  value.content.every((block) => isRecord(block) && typeof block.type === "string") &&
  Object.keys(value).every((key) => ["content", "isError", "structuredContent", "_meta"].includes(key));

export const isFailure = (value: unknown): boolean => isRecord(value) && value.isError === true;

export function toOutput(value: unknown): ToolOutput {
  if (isOutput(value)) return value;
  if (value === undefined || value === null) return { content: [] };
  const text = typeof value === "string" ? value : JSON.stringify(value);
  return { content: [{ type: "text", text }], ...(isFailure(value) && { isError: true }) };
}
