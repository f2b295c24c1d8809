import { splitCalls } from "../../../agent/markup";
import type { ProviderMessage } from "../../../types/provider";
import { spacedJson } from "../json";
import { logTotal } from "../logits";
import type { Turn, Vocabulary } from "../vocabulary";
import type { Format } from "./format";
import { signature } from "./signature";
import { alternating } from "./turns";

const EXAMPLES: Turn[] = [
  {
    role: "system",
    content:
      "Tools:\nset_timer(minutes: integer): Start a timer.\nfind_song(title: string): Search for a song.",
  },
  { role: "user", content: "wake me in 20 min" },
  { role: "assistant", content: 'CALL set_timer {"minutes": 20}' },
  { role: "user", content: "RESULT Timer started." },
  { role: "assistant", content: "Your timer is set for 20 minutes." },
  { role: "user", content: "thanks, how are you?" },
  { role: "assistant", content: "Fine, thank you! How can I help?" },
  { role: "user", content: "do you have Blue Moon" },
  { role: "assistant", content: 'CALL find_song {"title": "Blue Moon"}' },
];

function turn({ role, content }: ProviderMessage): Turn {
  if (role === "tool") return { role: "user", content: `RESULT ${content}` };
  if (role === "user") return { role, content };
  const { text, calls } = splitCalls(content);
  const lines = calls.map((call) => `CALL ${call.name} ${spacedJson(call.arguments)}`);
  return { role, content: lines.join("\n") || text };
}

/** For a model with no tool training. */
export function workedExamples(vocabulary: Vocabulary): Format {
  const [callToken] = vocabulary.encode(["CALL"]);
  return {
    render({ system, tools, messages }) {
      const opening: Turn[] = tools.length
        ? [...EXAMPLES, { role: "system", content: `${system}\nTools:\n${tools.map(signature).join("\n")}` }]
        : [{ role: "system", content: system }];
      return vocabulary.chat(alternating([...opening, ...messages.map(turn)]));
    },

    async answer(reply, { tools }, output) {
      const logits = await reply.logits();
      if (tools.length === 0 || logits[callToken!]! - logTotal(logits) < Math.log(0.2)) {
        await reply.prose(output.text);
        return;
      }
      const { name, parameters } =
        tools[await reply.choose(tools.map(({ name }) => [`CALL ${name} `.trimEnd()]))]!;
      output.call({ name, arguments: (await reply.values(parameters, { before: " ", after: [""] })).values });
    },
  };
}
