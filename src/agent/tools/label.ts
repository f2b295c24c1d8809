import type { ToolDescriptor } from "../../types/widget";

/** The longest first sentence of a description that can serve as a label. */
const LABEL_CHARS = 60;
/** A name that no person would write: in snake, dotted, dashed or camel style. Japanese puts no space around one. */
const CODE_NAME =
  /`?(?<![\p{LC}\d])(\p{LC}[\p{LC}\d]*(?:[_.-][\p{LC}\d]+)+|\p{LC}*\p{Ll}\p{Lu}[\p{LC}\d]*)`?/gu;

/** A name in snake, camel or dotted style, as words: "Add to cart". */
export function readable(name: string): string {
  const words = name
    .replace(
      /(\p{Ll})(\p{Lu})(?=\p{Ll}|$)/gu,
      (_, last: string, next: string) => `${last} ${next.toLowerCase()}`,
    )
    .replace(/[\s_./-]+/g, " ")
    .trim();
  return words.charAt(0).toUpperCase() + words.slice(1);
}

/** What a visitor sees a tool called: its title, or else a short first sentence of its description, or its name as words. */
export function labelOf(tool: Pick<ToolDescriptor, "name"> & Partial<ToolDescriptor>): string {
  const title = [tool.title, tool.annotations?.title].find((each) => typeof each === "string" && each.trim());
  if (title && title !== tool.name) return title.trim();
  const description = typeof tool.description === "string" ? tool.description.trim() : "";
  const [sentence = ""] = description.split(/[.!](?:\s|$)|[。\n]/, 1);
  // A description is written for a model, and may name tools and arguments.
  const isPlain = sentence !== tool.name && !/[_`{<]|\p{Ll}\p{Lu}/u.test(sentence);
  return sentence && sentence.length <= LABEL_CHARS && isPlain ? sentence : readable(tool.name);
}

/** `text` with each tool that it names called by its label. */
export const withLabels = (
  text: string,
  find: (name: string) => Parameters<typeof labelOf>[0] | undefined,
): string =>
  text.replace(CODE_NAME, (written, name: string) => {
    const tool = find(name);
    return tool ? `“${labelOf(tool)}”` : written;
  });
