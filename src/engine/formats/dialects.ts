import type { ProviderTool } from "../../types/provider";
import { spacedJson } from "../spaced-json";

/** What sets one tool-trained family's chat template apart from the others'. Control tokens are spelled out. */
export interface Dialect {
  /** Opens a turn. */
  readonly start: (role: string) => string;
  /** Opens the turn that holds results. */
  readonly resultsStart: string;
  /** Ends a turn. A line break follows it. */
  readonly end: string;
  /** What stands before and after the list of tools in the system turn. */
  readonly toolsStart: string;
  readonly toolsEnd: string;
  /** One tool in that list. */
  readonly tool: (tool: ProviderTool) => string;
  /** What the template writes at the start of a new reply. */
  readonly replyStart: string;
}

const asJson = ({ name, description, parameters }: ProviderTool) =>
  spacedJson({ type: "function", function: { name, description, parameters } });

const SIGNATURES = "You are provided with function signatures within <tools></tools> XML tags:\n<tools>";

const howToCall = (noun: string) => `
</tools>

For each ${noun} call, return a json object with function name and arguments within <tool_call></tool_call> XML tags:
<tool_call>
{"name": <function-name>, "arguments": <args-json-object>}
</tool_call>`;

export const GRANITE: Dialect = {
  start: (role) => `<|start_of_role|>${role}<|end_of_role|>`,
  resultsStart: "<|start_of_role|>user<|end_of_role|>",
  end: "<|end_of_text|>",
  toolsStart: `You are a helpful assistant with access to the following tools. You may call one or more tools to assist with the user query.\n\n${SIGNATURES}`,
  toolsEnd: `${howToCall("tool")}. If a tool does not exist in the provided list of tools, notify the user that you do not have the ability to fulfill the request.`,
  tool: asJson,
  replyStart: "",
};

export const QWEN2_5: Dialect = {
  start: (role) => `<|im_start|>${role}\n`,
  resultsStart: "<|im_start|>user",
  end: "<|im_end|>",
  toolsStart: `# Tools\n\nYou may call one or more functions to assist with the user query.\n\n${SIGNATURES}`,
  toolsEnd: howToCall("function"),
  tool: asJson,
  replyStart: "",
};

/** An empty think block turns thinking off. Qwen3's Instruct models never think, and use `QWEN2_5`. */
export const QWEN3: Dialect = { ...QWEN2_5, replyStart: "<think>\n\n</think>\n\n" };
