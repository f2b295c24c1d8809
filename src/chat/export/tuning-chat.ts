import { isRecord } from "../../shared/errors";
import { dayOf } from "../../shared/today";
import { outcomeOf } from "../../agent/results/outcome";
import { resultText } from "../../agent/results/result-text";
import { isMarkedRisky, isRisky } from "../../agent/tools/risk";
import { flatten, list, record } from "../../shared/flatten-schema";
import type { JsonSchema, ToolDescriptor, ToolPart } from "../../types/widget";
import { outcomeOfCall } from "../card/outcome";
import { isLapsed, type ChatMessage } from "../parts";
import { callsIn, oneLine, textIn, toolsOf, type PageFacts } from "./page-facts";

/** How deep references are inlined, since a schema may refer to itself. */
const REFERENCE_DEPTH = 4;

/** A parameter's line has no definitions beside it, so it takes in what it refers to. */
function inlined(node: unknown, root: JsonSchema, depth = 0): unknown {
  if (Array.isArray(node)) return node.map((each) => inlined(each, root, depth));
  if (!isRecord(node)) return node;
  const refers = typeof node.$ref === "string";
  if (refers && depth === REFERENCE_DEPTH) return {};
  const entries = Object.entries(refers ? flatten(root, node) : node);
  return Object.fromEntries(entries.map(([key, each]) => [key, inlined(each, root, depth + Number(refers))]));
}

function written(name: string): string {
  if (/^[^\s:?{#]+$/.test(name)) return name;
  throw new TypeError(`A file of chats has no way to write the name ${JSON.stringify(name)}.`);
}

function toolLines(tool: ToolDescriptor): string[] {
  const root = record(tool.inputSchema);
  const { properties, required } = flatten(root, root);
  const kind = isMarkedRisky(tool) ? "risky" : isRisky(tool) ? "write" : "read";
  return [
    `${kind} ${written(tool.name)}: ${oneLine(tool.description)}`,
    ...Object.entries(record(properties)).map(([name, schema]) => {
      const mark = list(required).includes(name) ? "" : "?";
      return `  ${written(name)}${mark}: ${oneLine(JSON.stringify(inlined(record(schema), root)))}`;
    }),
  ];
}

/** The reader of chat files leaves `\n` alone in text that starts as JSON does. */
const line = (kind: string, text: string): string =>
  `${kind}: ${oneLine(/^\s*[[{]/.test(text) ? text : text.trim().replace(/\r?\n/g, "\\n"))}`;

const callLine = (kind: string, { name, input }: ToolPart) =>
  `${kind}: ${name} ${oneLine(JSON.stringify(input))}`;

const resultLine = (call: ToolPart): string =>
  outcomeOfCall(call) === "done"
    ? line("R", resultText(call.output).trim() || "OK")
    : line("E", outcomeOf(call, "").result);

/** A step is either calls or a reply, so words before a call are left out. */
function stepLines(step: ChatMessage): string[] {
  const calls = callsIn(step);
  if (calls.length === 0) return textIn(step).trim() ? [line("A", textIn(step))] : [];
  const refused = calls.filter((call) => outcomeOfCall(call) === "not-run");
  const made = calls.filter((call) => !refused.includes(call));
  return [
    ...made.map((call) => callLine("C", call)),
    ...made.map(resultLine),
    ...refused.filter((call) => !isLapsed(call)).map((call) => callLine("X", call)),
  ];
}

function chatLines(messages: readonly ChatMessage[]): string[] {
  const lines: string[] = [];
  for (const message of messages) {
    if (message.role === "assistant") {
      if (lines.length > 0) lines.push(...stepLines(message));
      continue;
    }
    // A message that got no answer teaches nothing, and a chat cannot go on from a reply that broke off.
    while (/^[UP]:/.test(lines.at(-1) ?? "")) lines.pop();
    if (!/^(A:|---)/.test(lines.at(-1) ?? "")) lines.push("---");
    if (typeof message.page === "string" && message.page.trim()) lines.push(line("P", message.page));
    lines.push(line("U", textIn(message)));
  }
  return lines;
}

/** A conversation as a file for `local-agent tune`. A wrong call or reply in it has to be corrected first. */
export function toTuningChat(
  { messages }: { readonly messages: readonly ChatMessage[] },
  page: PageFacts,
): string {
  const instructions = page.instructions?.split(/\r?\n/).map(oneLine).filter(Boolean) ?? [];
  return [
    "=== site",
    ...instructions.map((each) => `instructions: ${each}`),
    `today: ${page.today ?? dayOf()}`,
    ...toolsOf(messages, page).flatMap(toolLines),
    ...chatLines(messages),
    "",
  ].join("\n");
}
