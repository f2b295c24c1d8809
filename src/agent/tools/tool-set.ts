import type { ProviderTool } from "../../types/provider";
import type { JsonSchema, ToolAnnotations, ToolDescriptor } from "../../types/widget";
import { isRecord, messageOf, TooLong } from "../../shared/errors";
import { normaliseSchema } from "../schema/normalise";

const LISTED_TOOLS = 5000;
const DESCRIPTION_CHARS = 2000;

/** The page's tools at one moment. */
export interface ToolSet {
  readonly names: readonly string[];
  /** The tool as the page gave it. */
  descriptor(name: string): ToolDescriptor | undefined;
  describe(name: string): string;
  inputNames(name: string): string[];
  /** The tool, if it is listed and usable. Its schema is read on first use, as most of a long list never is. */
  get(name: string): ProviderTool | undefined;
}

/** A plain copy, since a framework's proxy, such as Vue's, cannot be posted to a worker. */
const hintsOf = (annotations: ToolAnnotations): ToolAnnotations =>
  Object.fromEntries(
    (["readOnlyHint", "consequentialHint", "destructiveHint"] as const)
      .filter((hint) => annotations[hint] !== undefined)
      .map((hint) => [
        hint,
        hint === "readOnlyHint" ? annotations[hint] === true : Boolean(annotations[hint]),
      ]),
  );

export function listTools(
  descriptors: readonly ToolDescriptor[] | undefined,
  onSkipped: (tool: string, reason: string) => void,
): ToolSet {
  if (descriptors && descriptors.length > LISTED_TOOLS) {
    throw new TooLong({
      code: "run.too-many-tools",
      values: { count: descriptors.length, limit: LISTED_TOOLS },
    });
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
      const hints = annotations && { annotations: hintsOf(annotations) };
      return { name, description: describe(name), parameters, ...hints };
    } catch (cause) {
      onSkipped(name, messageOf(cause));
      return undefined;
    }
  }

  const tools = new Map<string, ProviderTool | undefined>();
  function get(name: string): ProviderTool | undefined {
    const descriptor = listed.get(name);
    if (descriptor && !tools.has(name)) tools.set(name, read(descriptor));
    return tools.get(name);
  }

  return {
    names: [...listed.keys()],
    descriptor: (name) => listed.get(name),
    describe,
    inputNames(name) {
      const schema: unknown = listed.get(name)?.inputSchema;
      const isConverted = "~standard" in Object(schema);
      const { properties } = Object(isConverted ? get(name)?.parameters : schema) as JsonSchema;
      return isRecord(properties) ? Object.keys(properties) : [];
    },
    get,
  };
}

/** The tools that the page has offered every time so far, in their first order. If none is left, all of the present ones count. */
export function stillLasting(before: readonly string[] | undefined, { names }: ToolSet): readonly string[] {
  const present = new Set(names);
  const kept = before?.filter((name) => present.has(name)) ?? [];
  return kept.length > 0 ? kept : names;
}

/** The same set, in which these tools cannot be used. */
export const withoutTools = (toolSet: ToolSet, names: readonly string[]): ToolSet => ({
  ...toolSet,
  get: (name) => (names.includes(name) ? undefined : toolSet.get(name)),
});
