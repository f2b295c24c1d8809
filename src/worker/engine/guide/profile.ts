import { wordsOf } from "../../../agent/words";
import type { Opening, ProviderTool } from "../../../types/provider";
import { argumentsShape, options, type Member, type Shape } from "../grammar/shape";

/** A tool, with the words that it can be recognised by. */
export interface Profile {
  readonly tool: ProviderTool;
  readonly shape: Shape;
  readonly members: readonly Member[];
  readonly readOnly: boolean;
  /** Whether its result is something to answer from. Pages often give no hints, and then its name has to say. */
  readonly looks: boolean;
  readonly destructive: boolean;
  /** Whether it came with this page, and is not one of the lasting tools. */
  readonly ofPage: boolean;
  readonly words: Readonly<Record<Field, readonly string[]>>;
}

export type Field = "name" | "description" | "members" | "values";

/** The verbs that programmers put in the name of a function that only reads. */
const LOOKING = /^(get|list|search|find|show|view|read|fetch|lookup)$/;
/** A description says what matters at its start. */
const DESCRIPTION_CHARS = 300;

export function literalsOf(shape: Shape): unknown[] {
  return options(shape).flatMap((option) =>
    option.kind === "literal" ? [option.value] : option.kind === "array" ? literalsOf(option.items) : [],
  );
}

export const profilesOf = ({ tools, lastingTools }: Opening): Profile[] =>
  tools.map((tool, at) => profileOf(tool, at >= (lastingTools || tools.length)));

function profileOf(tool: ProviderTool, ofPage: boolean): Profile {
  const shape = argumentsShape(tool.parameters);
  const members = shape.kind === "object" ? shape.members : [];
  const distinct = (...texts: string[]) => [
    ...new Set(texts.flatMap((text) => wordsOf(text.slice(0, DESCRIPTION_CHARS)))),
  ];
  const { readOnlyHint, destructiveHint, consequentialHint } = tool.annotations ?? {};
  const destructive = readOnlyHint !== true && (destructiveHint === true || consequentialHint === true);
  return {
    tool,
    shape,
    members,
    readOnly: readOnlyHint === true,
    looks: readOnlyHint === true || (!destructive && wordsOf(tool.name).some((word) => LOOKING.test(word))),
    destructive,
    ofPage,
    words: {
      name: distinct(tool.name),
      description: distinct(tool.description),
      members: distinct(...members.flatMap(({ name, description = "" }) => [name, description])),
      values: distinct(...members.flatMap(({ shape }) => literalsOf(shape).map(String))),
    },
  };
}
