import { splitCalls } from "../../../agent/markup";
import type { Opening, ProviderMessage } from "../../../types/provider";
import type { Turn, Vocabulary } from "../vocabulary";
import { callJson, toolJson, writeJsonCall, type Format } from "./format";
import { alternating } from "./turns";

/** The system prompt that SmolLM2-1.7B was trained on, from its model card. It works only word for word. */
const trainedPrompt = ({
  tools,
}: Opening) => `You are an expert in composing functions. You are given a question and a set of possible functions. 
Based on the question, you will need to make one or more function/tool calls to achieve the purpose. 
If none of the functions can be used, point it out and refuse to answer. 
If the given question lacks the parameters required by the function, also point it out.

You have access to the following tools:
<tools>[${tools.map(toolJson).join(", ")}]</tools>

The output MUST strictly adhere to the following format, and NO other text MUST be included.
The example format is as follows. Please make sure the parameter type is correct. If no function call is needed, please make the tool calls an empty list '[]'.
<tool_call>[
{"name": "func_name1", "arguments": {"argument1": "value1", "argument2": "value2"}},
... (more tool calls as required)
]</tool_call>`;

function turn({ role, content }: ProviderMessage): Turn {
  if (role === "tool") return { role: "user", content: `<tool_response>${content}</tool_response>` };
  if (role === "user") return { role, content };
  const { text, calls } = splitCalls(content);
  return {
    role,
    content: calls.length ? `<tool_call>[${calls.map(callJson).join(", ")}]</tool_call>` : text,
  };
}

export function smolLm2(vocabulary: Vocabulary): Format {
  return {
    render(prompt) {
      const content = prompt.tools.length ? `${prompt.system}\n\n${trainedPrompt(prompt)}` : prompt.system;
      return vocabulary.chat(alternating([{ role: "system", content }, ...prompt.messages.map(turn)]));
    },

    async answer(reply, { tools }, output) {
      if (!(await reply.prose(output.text)) || tools.length === 0) return;
      let lead = "[";
      while ((await writeJsonCall(reply, tools, { lead, endings: [",", "]"] }, output)) === ",") lead = " ";
    },
  };
}
