import type { DynamicToolUIPart, ToolUIPart, UIMessage } from "ai";
import { toOutput } from "../../agent/results/tool-output";
import type { AgentMessage, MessagePart, ToolPart } from "../../types/widget";
import type { BridgeRequest } from "../resumable-run";

type UiPart = UIMessage["parts"][number];
type UiCall = ToolUIPart | DynamicToolUIPart;

const isCall = (part: UiPart): part is UiCall => "toolCallId" in part;

function outcome(call: UiCall): Pick<ToolPart, "state" | "output" | "error"> {
  switch (call.state) {
    case "output-available":
      return { state: "done", output: toOutput(call.output, undefined, call.input) };
    case "output-error":
      return { state: "error", error: call.errorText };
    case "input-available":
      return { state: "running" };
    case "approval-responded":
      return { state: call.approval.approved ? "running" : "cancelled" };
    default:
      return { state: "cancelled" };
  }
}

const readCall = (call: UiCall): ToolPart => ({
  type: "tool",
  id: call.toolCallId,
  name: call.type === "dynamic-tool" ? call.toolName : call.type.slice("tool-".length),
  input: call.input,
  ...outcome(call),
});

/** A message for each step, so that the model reads its history just as it wrote it. */
function readMessage({ id, role, parts }: UIMessage): AgentMessage[] {
  if (role === "system") return [];
  const steps: MessagePart[][] = [[]];
  for (const part of parts) {
    if (part.type === "step-start") steps.push([]);
    else if (part.type === "text") steps.at(-1)?.push({ type: "text", text: part.text });
    else if (isCall(part)) steps.at(-1)?.push(readCall(part));
  }
  return steps.map((step) => ({ id, role, parts: step }));
}

export function readMessages(messages: readonly UIMessage[]): Omit<BridgeRequest, "thread"> {
  const last = messages.at(-1)?.parts.at(-1);
  return {
    messages: messages.flatMap(readMessage),
    instructions: messages
      .flatMap(({ role, parts }) => (role === "system" ? parts : []))
      .flatMap((part) => (part.type === "text" ? [part.text] : [])),
    answered: last && isCall(last) && last.state === "approval-responded" ? readCall(last) : undefined,
  };
}
