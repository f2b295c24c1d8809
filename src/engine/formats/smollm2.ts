import type { Call } from "../../agent/markup";
import type { ProviderTool } from "../../types/provider";
import { purposeOf } from "../guide/probes";
import { requestLine } from "../guide/transcript";
import type { Brief } from "../guide/values/brief";
import { writeCalls } from "../guide/values/calls";
import { JSON_OBJECT } from "../guide/values/notation";
import { Pen } from "../guide/values/pen";
import { resultToShow } from "../guide/values/result";
import { logTotal } from "../logits";
import type { Reply } from "../reply";
import type { Piece, Turn, Vocabulary } from "../vocabulary";
import { callHead, callJson, toolJson } from "./format";
import type { Caller } from "./guided";

/** The system prompt that SmolLM2-1.7B was trained on, from its model card. It works only word for word. */
const trainedPrompt = (
  tool: ProviderTool,
) => `You are an expert in composing functions. You are given a question and a set of possible functions. 
Based on the question, you will need to make one or more function/tool calls to achieve the purpose. 
If none of the functions can be used, point it out and refuse to answer. 
If the given question lacks the parameters required by the function, also point it out.

You have access to the following tools:
<tools>[${toolJson(tool)}]</tools>

The output MUST strictly adhere to the following format, and NO other text MUST be included.
The example format is as follows. Please make sure the parameter type is correct. If no function call is needed, please make the tool calls an empty list '[]'.
<tool_call>[
{"name": "func_name1", "arguments": {"argument1": "value1", "argument2": "value2"}},
... (more tool calls as required)
]</tool_call>`;

const [OPENING, CLOSING] = ["<tool_call>[", "]</tool_call>"];

/** A tool that scores `upTo` is put to the model twice more, and the three opinions together must reach `needed`. */
const DOUBT = { upTo: 4.5, needed: 1.5, ifHinted: -0.5 };

const VERDICTS = `Decide whether a tool does the very thing that a request asks for.

Tool: Get the weather in a city.
Request: is it raining in Oslo?
Answer: yes

Tool: Get the weather in a city.
Request: What time is it in Oslo?
Answer: no

Tool: Book a table at a restaurant.
Request: book me a haircut
Answer: no

Tool: Adjust the volume.
Request: too loud
Answer: yes`;

const user = (content: string): Turn => ({ role: "user", content });
const called = (call: Call): Turn => ({ role: "assistant", content: OPENING + callJson(call) + CLOSING });

/** SmolLM2-1.7B writes calls in the format that it was trained on. */
export function smolLm2(vocabulary: Vocabulary): Caller {
  const render: Caller["render"] = ({ system, situation }, { tool }, result) => {
    const { previous, notes, request, attempts } = situation;
    const [before, last] = [previous?.attempts.at(-1), attempts.at(-1)];
    return vocabulary.chat([
      { role: "system", content: `${system}\n\n${trainedPrompt(tool)}` },
      ...(previous && before ? [user(previous.request), called(before)] : []),
      user((previous && !before ? `${previous.request}\n` : "") + notes + request),
      ...(last && result ? [called(last), user(`<tool_response>${result}</tool_response>`)] : []),
    ]);
  };

  /** Log-odds that the model would make a call. It declines in prose. */
  async function willingness(reply: Reply): Promise<number> {
    const logits = await reply.logits();
    const chance = Math.exp(logits[vocabulary.encode([OPENING])[0]!]! - logTotal(logits));
    return Math.log(chance / (1 - chance));
  }

  /** Log-odds that the tool does what was asked, and not merely something on the same subject. */
  async function verdict(reply: Reply, { option, english }: Brief): Promise<number> {
    const question = `Tool: ${purposeOf(option.profile)}\n${requestLine(english)}\nAnswer:`;
    const logits = await reply.after(vocabulary.unfinished([user(`${VERDICTS}\n\n${question}`)])).logits();
    const [yes, no] = [" yes", " no"].map((word) => logits[vocabulary.encode([word])[0]!]!);
    return yes! - no!;
  }

  /** It was trained on single requests, so after a result its refusal means nothing. */
  async function declines(reply: Reply, prompt: Piece[], brief: Brief): Promise<boolean> {
    const { option, situation } = brief;
    if (option.profile.readOnly || option.score > DOUBT.upTo || situation.attempts.length > 0) return false;
    const belief =
      option.score + 2 * (await verdict(reply, brief)) + (await willingness(reply.after(prompt)));
    // Where a page marks its lookups, a doubtful request has gone to one of those already.
    return belief < (brief.profiles.some(({ readOnly }) => readOnly) ? DOUBT.ifHinted : DOUBT.needed);
  }

  return {
    leanToQuestion: 3.4,
    bar: -1,
    trusted: true,
    render,
    async write(reply, brief) {
      const { profile } = brief.option;
      const prompt = render(brief, profile, resultToShow(brief));
      if (await declines(reply, prompt, brief)) return { calls: [] };
      const head = `${callHead(profile.tool.name)} `;
      const script = {
        notation: JSON_OBJECT,
        first: OPENING + head,
        between: `}, ${head}`,
        end: `}${CLOSING}`,
      };
      return writeCalls(new Pen(reply, prompt, JSON_OBJECT.pad), brief, script);
    },
  };
}
