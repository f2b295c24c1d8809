import { splitCalls } from "../../shared/call-syntax";
import type { Prompt, ProviderMessage } from "../../types/provider";
import { spacedJson } from "../spaced-json";
import type { TemplateMessage, Vocabulary } from "../vocabulary";
import { writeArguments } from "./arguments";
import type { Format } from "./format";
import { signature } from "./signatures";

const EXAMPLES = [
  `Tools:
get_forecast: Get the weather.
 city: string
 days?: integer
set_volume: Change the volume.
 level: "low"|"high"

Request: is it raining in Oslo?`,
  'Call: get_forecast {"city": "Oslo"}\n',
  "Result: Dry, 12 degrees.",
  "Reply: No, it is dry in Oslo.",
  "Request: Make it quieter",
  'Call: set_volume {"level": "low"}\n',
  "Result: OK",
  "Reply: The volume is now low.",
  "Request: thanks!",
  "Reply: You're welcome.",
].map((content, at): TemplateMessage => ({ role: at % 2 ? "assistant" : "user", content }));

function lineOf({ role, content }: ProviderMessage): string {
  if (role !== "assistant") return `${role === "user" ? "Request" : "Result"}: ${content}`;
  const { text, calls } = splitCalls(content);
  return (
    calls.map((call) => `Call: ${call.name} ${spacedJson(call.arguments)}\n`).join("") || `Reply: ${text}`
  );
}

/** Many templates insist that the user and the assistant take turns, so neighbours of one role are joined. */
function templateMessages({ tools, messages }: Prompt): TemplateMessage[] {
  const joined: TemplateMessage[] = [
    { role: "user", content: ["Tools:", ...tools.map(signature), ""].join("\n") },
  ];
  for (const message of messages) {
    const role = message.role === "assistant" ? "assistant" : "user";
    const before = joined.at(-1)?.role === role ? `${joined.pop()!.content}\n` : "";
    joined.push({ role, content: before + lineOf(message) });
  }
  return joined;
}

/** For a model with no tool training: it copies a short worked chat, which is enough for one simple call at a time. */
export const workedExamples = (vocabulary: Vocabulary): Format => ({
  render: (prompt) =>
    vocabulary.chat([{ role: "system", content: prompt.system }, ...EXAMPLES, ...templateMessages(prompt)]),

  async answer(decoder, { tools }, output) {
    const tool = tools[await decoder.choose([...tools.map(({ name }) => [`Call: ${name}`]), ["Reply:"]])];
    if (tool)
      output.call({ name: tool.name, arguments: await writeArguments(decoder, tool.parameters, "\n") });
    else await decoder.prose(output.text, false);
  },
});
