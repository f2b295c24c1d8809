import { splitCalls, type Call } from "../../agent/markup";
import type { Opening, Prompt, ProviderMessage } from "../../types/provider";
import { argumentsShape } from "../grammar/shape";
import type { Piece, Vocabulary } from "../vocabulary";
import { callHead, callJson, toolJson, type Format } from "./format";

const TOOLS_START = `# Tools

You may call one or more functions to assist with the user query.

You are provided with function signatures within <tools></tools> XML tags:
<tools>`;

const TOOLS_END = `
</tools>

For each function call, return a json object with function name and arguments within <tool_call></tool_call> XML tags:
<tool_call>
{"name": <function-name>, "arguments": <args-json-object>}
</tool_call>`;

/** Qwen3's chat template with thinking off, token for token. */
export function qwen3(vocabulary: Vocabulary): Format {
  const fixed = (markup: string) => vocabulary.fixed(markup);
  const turn = (role: string, body: Piece[]) => [
    ...fixed(`<|im_start|>${role}\n`),
    ...body,
    ...fixed("<|im_end|>\n"),
  ];

  const system = ({ system, tools }: Opening): Piece[] =>
    tools.length === 0
      ? [system]
      : [system, "\n\n", TOOLS_START, ...tools.map((tool) => `\n${toolJson(tool)}`), ...fixed(TOOLS_END)];

  function assistant(content: string): Piece[] {
    const { text, calls } = splitCalls(content);
    return [
      text,
      ...calls.flatMap((call, at) => [
        text || at > 0 ? "\n" : "",
        ...fixed("<tool_call>\n"),
        callJson(call),
        ...fixed("\n</tool_call>"),
      ]),
    ];
  }

  function message({ role, content }: ProviderMessage, at: number, all: readonly ProviderMessage[]): Piece[] {
    if (role !== "tool") return turn(role, role === "user" ? [content] : assistant(content));
    // Results in a row share one user turn.
    return [
      ...(all[at - 1]?.role === "tool" ? [] : fixed("<|im_start|>user")),
      ...fixed("\n<tool_response>\n"),
      content,
      ...fixed("\n</tool_response>"),
      ...(all[at + 1]?.role === "tool" ? [] : fixed("<|im_end|>\n")),
    ];
  }

  const render = (prompt: Prompt) => [
    ...turn("system", system(prompt)),
    ...prompt.messages.flatMap(message),
    ...fixed("<|im_start|>assistant\n<think>\n\n</think>\n\n"),
  ];

  return {
    render,
    async answer(reply, prompt, output) {
      const { tools } = prompt;
      const another = fixed("</tool_call>\n<tool_call>");
      const done = fixed("</tool_call><|im_end|>");
      if (!(await reply.after(render(prompt)).prose(output.text)) || tools.length === 0) return;
      do {
        const { name, parameters } =
          tools[await reply.choose(tools.map(({ name }) => [`\n${callHead(name)}`]))]!;
        const values = await reply.value(argumentsShape(parameters), { before: " ", after: "}\n" });
        output.call({ name, arguments: values as Call["arguments"] });
      } while ((await reply.choose([another, done])) === 0);
    },
  };
}
