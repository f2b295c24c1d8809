import type { WrittenSite } from "../src/cli/tune/chat-file";
import type { Random } from "../src/cli/tune/random";
import type { WrittenTool } from "../src/cli/tune/tool-lines";
import type { JsonSchema } from "../src/types/widget";

const FILTERS: Record<string, JsonSchema> = {
  max_price: { type: "number", description: "Highest price" },
  limit: { type: "integer", minimum: 1, maximum: 50 },
  offset: { type: "integer", default: 0 },
  min_rating: { type: "number", description: "1 to 5" },
  since: { type: "string", format: "date" },
  in_stock: { type: "boolean" },
  label: { type: "string", description: "Only with this label" },
  sort: { type: "string", enum: ["relevance", "newest", "name"] },
};

const callsTo = ({ chats }: WrittenSite, { name }: WrittenTool) =>
  chats.flatMap(({ lines }) =>
    lines.flatMap((line) => ("call" in line && line.call.name === name ? line.call : [])),
  );

/** A code of the same form with other digits. */
export const lookalike = (code: string, random: Random): string =>
  code.replace(/\d/g, () => String(random.between(1, 9)));

function cluttered(tool: WrittenTool, site: WrittenSite, random: Random): WrittenTool {
  const { required, ...schema } = structuredClone(tool.inputSchema);
  const { properties } = schema;
  for (const [name, property] of Object.entries(properties)) {
    // Few real pages say which tool gives an id.
    if (site.tools.some((other) => String(property.description).includes(other.name)) && random.chance(0.6))
      delete property.description;
    const used = callsTo(site, tool).find((call) => name in call.arguments)?.arguments[name];
    if (
      typeof used !== "string" ||
      !/^\p{L}+[-_]?\w*\d\d/u.test(used) ||
      property.enum ||
      !random.chance(0.25)
    )
      continue;
    property.description = [property.description, `e.g. ${lookalike(used, random)}`]
      .filter(Boolean)
      .join(", ");
  }
  if (tool.annotations?.readOnlyHint && /search|find|list|browse/i.test(tool.name) && random.chance(0.4)) {
    const [name, filter] = random.pick(Object.entries(FILTERS));
    const subject = name.split("_").at(-1) ?? name;
    if (!Object.keys(properties).some((other) => other.toLowerCase().includes(subject)))
      properties[name] = filter;
  }
  // Generators differ on whether they write an empty `required`.
  const omitted = required.length === 0 && random.chance(0.8);
  return { ...tool, inputSchema: (omitted ? schema : { ...schema, required }) as WrittenTool["inputSchema"] };
}

/** Makes a written site more like a real one: filters that nobody uses, example ids, fewer hints, and tools in any order. */
export const withClutter = (site: WrittenSite, random: Random): WrittenSite => ({
  ...site,
  tools: random.shuffled(site.tools).map((tool) => cluttered(tool, site, random)),
});
