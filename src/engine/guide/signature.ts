import { spacedJson } from "../grammar/notation";
import type { Member, Shape } from "../grammar/shape";
import type { Profile } from "./profile";
import { KEYWORDS } from "./values/notation";

const TYPES = {
  any: "any",
  map: "dict",
  string: "str",
  date: "date",
  time: "time",
  code: "str",
  number: "float",
  integer: "int",
  boolean: "bool",
};
/** A small model gets lost in more, and copies from it. */
const NOTE_CHARS = 160;
/** A note this short is a label, which says nothing new and gets copied as the value. */
const LABEL_WORDS = 4;

export const oneLine = (text: string) => text.replace(/\s+/g, " ").trim();

/** A tool as Python would declare it, in about a third of the tokens that its JSON Schema takes. */
export function signature({ tool, shape, slots }: Profile): string {
  const parameter = ({ name, shape, required }: Member) =>
    `${name}: ${typeOf(shape)}${required ? "" : " = None"}`;
  const notes = slots.flatMap(({ name, description }) =>
    description && oneLine(description).split(" ").length > LABEL_WORDS
      ? `\n- ${name}: ${oneLine(description).slice(0, NOTE_CHARS)}`
      : [],
  );
  return `${tool.name}(${shape.kind === "object" ? slots.map(parameter).join(", ") : typeOf(shape)})${notes.join("")}`;
}

function typeOf(shape: Shape): string {
  switch (shape.kind) {
    case "literal":
      return spacedJson(shape.value, KEYWORDS.pad);
    case "union":
      return shape.options.map(typeOf).join("|");
    case "array":
      return `list[${typeOf(shape.items)}]`;
    case "object":
      return `{${shape.members.map(({ name, shape }) => `"${name}": ${typeOf(shape)}`).join(", ")}}`;
    default:
      return TYPES[shape.kind];
  }
}
