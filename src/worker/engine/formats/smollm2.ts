import { splitCalls, type Call } from "../../../agent/markup";
import type { ProviderMessage, ProviderTool } from "../../../types/provider";
import { copyingCost } from "../guide/copying";
import { situationOf } from "../guide/situation";
import { logTotal } from "../logits";
import type { Reply } from "../reply";
import type { Turn, Vocabulary } from "../vocabulary";
import { callHead, callJson, callTail, toolJson } from "./format";
import type { Caller } from "./guided";

/** The system prompt that SmolLM2-1.7B was trained on, from its model card. It works only word for word. */
const trainedPrompt = (
  tools: readonly ProviderTool[],
) => `You are an expert in composing functions. You are given a question and a set of possible functions. 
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

/** Tools that score this close to the best are left for the model to choose between. */
const CLOSE = 2;
const MOST_SHOWN = 3;
const OPENING = "<tool_call>[";

/** SmolLM2-1.7B writes calls in the format that it was trained on. */
export function smolLm2(vocabulary: Vocabulary): Caller {
  const render: Caller["render"] = ({ system, messages }, profiles) =>
    vocabulary.chat([
      { role: "system", content: `${system}\n\n${trainedPrompt(profiles.map(({ tool }) => tool))}` },
      ...messages.map(turn),
    ]);

  /** It declines in prose, or with an empty list. */
  async function startsCall(reply: Reply): Promise<boolean> {
    const logits = await reply.logits();
    return Math.exp(logits[vocabulary.encode([OPENING])[0]!]! - logTotal(logits)) > 0.5;
  }

  return {
    leanToQuestion: 2.2,
    bar: -1,
    mostShown: MOST_SHOWN,
    render,
    async write(reply, prompt, shortlist) {
      const shown = shortlist.filter(({ score }) => score > shortlist[0]!.score - CLOSE).slice(0, MOST_SHOWN);
      const profiles = shown.map(({ profile }) => profile);
      reply.after(render(prompt, profiles));
      // It was trained on single requests, so after a result, or on the way to an id, its refusal means nothing.
      const mayDecline = prompt.messages.at(-1)?.role === "user" && !profiles[0]!.readOnly;
      if (mayDecline && !(await startsCall(reply))) return [];

      const calls: Call[] = [];
      for (let lead = OPENING; lead;) {
        const heads = profiles.map(({ tool }) => [lead + callHead(tool.name)]);
        const none = mayDecline && lead === OPENING ? [[`${OPENING}]</tool_call>`]] : [];
        const chosen = shown[await reply.choose([...heads, ...none])];
        if (!chosen) break;
        const cost = copyingCost(situationOf(prompt), chosen.profile, 0.5);
        const { values, after } = await reply.values(chosen.shape, callTail(",", "]"), cost);
        calls.push({ name: chosen.profile.tool.name, arguments: values });
        lead = after.endsWith(",") ? " " : "";
      }
      return calls;
    },
  };
}
