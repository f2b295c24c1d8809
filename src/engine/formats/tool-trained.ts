import { splitCalls } from "../../shared/call-syntax";
import { dateLine } from "../../shared/today";
import type { Opening, Prompt, ProviderTool } from "../../types/provider";
import { spacedJson } from "../spaced-json";
import type { Piece, Vocabulary } from "../vocabulary";
import { writeArguments } from "./arguments";
import type { Dialect } from "./dialects";
import type { Format } from "./format";

export interface ToolTrainedFormat extends Format {
  /** `extras` gives what to add to the message at an index: before a user's words, or after a turn of results. */
  render(prompt: Prompt, extras?: (at: number) => Piece[]): Piece[];
  /** An assistant's message as the model would write it, with the token that ends it. */
  spell(content: string): Piece[];
}

/** A list of tools, between the words that the dialect puts around it. */
export const toolList = (
  vocabulary: Vocabulary,
  dialect: Dialect,
  tools: readonly ProviderTool[],
): Piece[] => [
  ...vocabulary.fixed(dialect.toolsStart),
  ...tools.map((tool) => `\n${dialect.tool(tool)}`),
  ...vocabulary.fixed(dialect.toolsEnd),
];

/** The chat template of a model that was trained to call tools, token for token. */
export function toolTrained(vocabulary: Vocabulary, dialect: Dialect): ToolTrainedFormat {
  const fixed = (markup: string) => vocabulary.fixed(markup);
  const start = (role: string) => fixed(dialect.start(role));
  const end = fixed(`${dialect.end}\n`);

  const systemText = ({ system, tools }: Opening): Piece[] =>
    tools.length === 0 ? [system] : [system, "\n\n", ...toolList(vocabulary, dialect, tools)];

  function spell(content: string): Piece[] {
    const { text, calls } = splitCalls(content);
    const written = calls.flatMap((call, at) => [
      text || at > 0 ? "\n" : "",
      ...fixed("<tool_call>\n"),
      spacedJson({ name: call.name, arguments: call.arguments }),
      ...fixed("\n</tool_call>"),
    ]);
    return [text, ...written, ...fixed(dialect.end)];
  }

  function render(prompt: Prompt, extras: (at: number) => Piece[] = () => []): Piece[] {
    const { messages, today } = prompt;
    const turns = messages.flatMap(({ role, content }, at): Piece[] => {
      if (role === "assistant") return [...start(role), ...spell(content), "\n"];
      if (role === "user")
        return [...start(role), at === 0 ? dateLine(today) : "", ...extras(at), content, ...end];
      // Results in a row share one turn.
      return [
        ...(messages[at - 1]?.role === "tool" ? [] : fixed(dialect.resultsStart)),
        ...[...fixed("\n<tool_response>\n"), content, ...fixed("\n</tool_response>")],
        ...(messages[at + 1]?.role === "tool" ? [] : [...extras(at), ...end]),
      ];
    });
    const systemTurn = [...start("system"), ...systemText(prompt), ...end];
    return [...systemTurn, ...turns, ...start("assistant"), ...fixed(dialect.replyStart)];
  }

  return {
    render,
    spell,
    async answer(decoder, { tools, messages }, output) {
      const mayCall = tools.length > 0;
      // Most requests lead to a call. After a result, a reply is as likely.
      const likelyStart = mayCall && messages.at(-1)?.role === "user" ? fixed('<tool_call>\n{"name": "') : [];
      if (!(await decoder.prose(output.text, mayCall, likelyStart))) return;
      const heads = tools.map(({ name }) => [`\n{"name": ${JSON.stringify(name)}, "arguments":`]);
      const endings = [fixed("</tool_call>\n<tool_call>"), fixed(`</tool_call>${dialect.end}`)];
      do {
        const { name, parameters } = tools[await decoder.choose(heads)]!;
        output.call({ name, arguments: await writeArguments(decoder, parameters, "}\n") });
      } while ((await decoder.choose(endings)) === 0);
    },
  };
}
