import { wordsOf } from "../../agent/words";
import type { Opening, ProviderTool } from "../../types/provider";
import { argumentsShape, merged, type Shape } from "../grammar/shape";
import { isAmong, presence } from "./lexicon";
import { DESCRIPTION_CHARS, leavesOf, slotsOf, type Slot } from "./slots";
import { sayingsOf } from "./standards";

/** A tool, with the words that it can be recognised by. */
export interface Profile {
  readonly tool: ProviderTool;
  readonly shape: Shape;
  readonly slots: readonly Slot[];
  readonly readOnly: boolean;
  /** Whether its result is something to answer from. Pages often give no hints, and then its first words have to say. */
  readonly looks: boolean;
  /** Whether its name says that it returns a text to read, which leads to no change. */
  readonly recites: boolean;
  /** Whether its name says that it changes something. */
  readonly alters: boolean;
  readonly destructive: boolean;
  /** Whether it came with this page, and is not one of the lasting tools. */
  readonly ofPage: boolean;
  readonly words: Readonly<Record<Field, readonly string[]>>;
  /** The words of its name, its description and its members' names. */
  readonly terms: readonly string[];
}

/** `notes` are the sentences of the site's instructions that speak of the tool. */
export type Field = "name" | "description" | "members" | "values" | "notes";

/** The verbs that programmers put in the name of a function that only reads. */
const LOOKING = /^(get|list|search|find|show|view|read|fetch|retrieve|look|lookup)$/;
const SHOWING = /^(list|show|view)$/;
const RECITING =
  /^(help|faqs?|guide|info|manual|docs|polic(y|ies)|terms|rules|reviews|comments|history|report)$/;
export const DESTROYING =
  /\b(delete|remove|cancel|void|clear|empty|erase|wipe|close|reset|revoke|discard|drop)\b/i;
const ALTERING = /\b(add|create|set|update|edit|mark|send|submit|book|reserve|pay|buy|move|rename)\b/;

/** How much a word of the request counts for a tool, by where the tool has it. */
const SAID: Record<Field, number> = { name: 1, values: 1, description: 0.7, members: 0.4, notes: 0.5 };

/** How strongly a tool's own words hold `word`, from 0 to 1. */
export const holds = ({ words }: Profile, word: string): number =>
  Math.max(...(Object.keys(SAID) as Field[]).map((field) => SAID[field] * presence(word, words[field])));

/** Whether the tool's name, choices or description have `word`. */
export const isOwnWord = (profile: Profile, word: string): boolean =>
  holds(profile, word) >= SAID.description;

const distinct = (...texts: string[]) => [
  ...new Set(texts.flatMap((text) => wordsOf(text.slice(0, DESCRIPTION_CHARS)))),
];

export function profilesOf({ system, tools, lastingTools }: Opening): Profile[] {
  const sentences = system.split(/\n|(?<=[.!?]) /).map((text) => ({ text, words: wordsOf(text) }));
  const hinted = tools.some(({ annotations }) => annotations?.readOnlyHint);
  const toolWords = (name: string) => tools.flatMap((other) => (other.name === name ? [] : other.name));
  return tools.map((tool, at) => {
    const name = wordsOf(tool.name);
    const notes = sentences
      .filter(({ words }) => name.length > 1 && name.every((word) => isAmong(word, words)))
      .map(({ text }) => toolWords(tool.name).reduce((rest, other) => rest.replaceAll(other, ""), text));
    return profileOf(tool, at >= (lastingTools || tools.length), notes, hinted);
  });
}

function profileOf(tool: ProviderTool, ofPage: boolean, notes: readonly string[], hinted: boolean): Profile {
  const shape = merged(argumentsShape(tool.parameters));
  const slots = slotsOf(shape, tool);
  const { readOnlyHint, destructiveHint, consequentialHint } = tool.annotations ?? {};
  const destructive = readOnlyHint !== true && (destructiveHint === true || consequentialHint === true);
  const [name = [], description = []] = [tool.name.replace(/.*\./, ""), tool.description.slice(0, 20)].map(
    wordsOf,
  );
  const isNamedToLook = LOOKING.test(name[0] ?? "");
  const alters =
    destructive || (!isNamedToLook && [DESTROYING, ALTERING].some((verbs) => verbs.test(name.join(" "))));
  // "Get alerts" subscribes. Where a page marks its lookups, only a plainer verb makes one of an unmarked tool.
  const verb = description[0]?.replace(/s$/, "") ?? "";
  const seemsToLook = !alters && (isNamedToLook || (hinted ? SHOWING : LOOKING).test(verb));
  return {
    tool,
    shape,
    slots,
    readOnly: readOnlyHint === true,
    looks: readOnlyHint ?? seemsToLook,
    recites: name.some((word) => RECITING.test(word)),
    alters,
    destructive,
    ofPage,
    terms: [
      ...new Set([...distinct(tool.name, tool.description), ...slots.flatMap(({ cues }) => cues.name)]),
    ],
    words: {
      name: distinct(tool.name),
      description: distinct(tool.description),
      members: distinct(...slots.flatMap(({ name, description = "" }) => [name, description])),
      values: [
        ...new Set(
          leavesOf(slots).flatMap(({ kind, choices }) =>
            kind === "choice" ? choices.flatMap(sayingsOf).flat() : [],
          ),
        ),
      ],
      notes: distinct(...notes),
    },
  };
}
