import type { ProviderTool } from "../types/provider";
import type { ToolDescriptor } from "../types/widget";
import { isRecord, messageOf, TooLong } from "./errors";
import { normaliseSchema } from "./schema";

const LISTED_TOOLS = 5000;
const DESCRIPTION_CHARS = 2000;

/** The page's tools at one moment. */
export interface Listing {
  readonly names: readonly string[];
  describe(name: string): string;
  inputNames(name: string): string[];
  /** The tool, if it is listed and usable. Its schema is read on first use, as most of a long list never is. */
  get(name: string): ProviderTool | undefined;
}

export function listTools(
  descriptors: readonly ToolDescriptor[] | undefined,
  onSkipped: (tool: string, reason: string) => void,
): Listing {
  if (descriptors && descriptors.length > LISTED_TOOLS) {
    throw new TooLong(`The page offers ${descriptors.length} tools, and the limit is ${LISTED_TOOLS}.`);
  }
  const listed = new Map<string, ToolDescriptor>();
  for (const tool of descriptors ?? []) {
    if (!isRecord(tool) || typeof tool.name !== "string" || !tool.name) onSkipped("", "It has no name.");
    else if (listed.has(tool.name)) onSkipped(tool.name, "An earlier tool has the same name.");
    else listed.set(tool.name, tool);
  }

  function describe(name: string): string {
    const description = listed.get(name)?.description;
    return typeof description === "string" ? description.slice(0, DESCRIPTION_CHARS) : "";
  }

  function read({ name, inputSchema, annotations }: ToolDescriptor): ProviderTool | undefined {
    try {
      const parameters = normaliseSchema(inputSchema);
      return { name, description: describe(name), parameters, ...(annotations && { annotations }) };
    } catch (cause) {
      onSkipped(name, messageOf(cause));
      return undefined;
    }
  }

  const tools = new Map<string, ProviderTool | undefined>();
  return {
    names: [...listed.keys()],
    describe,
    inputNames(name) {
      const schema: unknown = listed.get(name)?.inputSchema;
      return isRecord(schema) && isRecord(schema.properties) ? Object.keys(schema.properties) : [];
    },
    get(name) {
      const descriptor = listed.get(name);
      if (descriptor && !tools.has(name)) tools.set(name, read(descriptor));
      return tools.get(name);
    },
  };
}

/** The tools that every listing so far has held, in their first order. It starts over when none is left. */
export function stillLasting(before: readonly string[] | undefined, { names }: Listing): readonly string[] {
  const present = new Set(names);
  const kept = before?.filter((name) => present.has(name)) ?? [];
  return kept.length > 0 ? kept : names;
}
