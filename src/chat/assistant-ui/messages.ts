import type { ThreadAssistantMessagePart, ThreadMessage, ToolCallMessagePart } from "@assistant-ui/react";
import { toOutput } from "../../agent/results/tool-output";
import { errorText } from "../../agent/results/outcome";
import type { AgentMessage, MessagePart, ToolPart } from "../../types/widget";

function outcome({
  approval,
  args,
  result,
  isError,
}: ToolCallMessagePart): Pick<ToolPart, "state" | "output" | "error"> {
  if (approval && !approval.approved) return { state: "cancelled" };
  if (result === undefined) return { state: "running" };
  const output = toOutput(result, undefined, args);
  return isError ? { state: "error", error: errorText(output) } : { state: "done", output };
}

const readCall = (call: ToolCallMessagePart): ToolPart => ({
  type: "tool",
  id: call.toolCallId,
  name: call.toolName,
  input: call.args,
  ...outcome(call),
});

/** The library does not mark steps. Most end in one call, so each call is taken to end one. */
export function readMessage({ id, role, content }: ThreadMessage): AgentMessage[] {
  if (role === "system") return [];
  const steps: MessagePart[][] = [[]];
  for (const part of content) {
    if (part.type === "text") steps.at(-1)?.push({ type: "text", text: part.text });
    if (part.type !== "tool-call") continue;
    steps.at(-1)?.push(readCall(part));
    steps.push([]);
  }
  return steps.map((parts) => ({ id, role, parts }));
}

/** The call whose approval has resumed `message`. */
export function answeredIn({ content }: ThreadMessage): ToolPart | undefined {
  const last = content.at(-1);
  return last?.type === "tool-call" && last.approval?.approved !== undefined ? readCall(last) : undefined;
}

export function writePart(part: MessagePart): ThreadAssistantMessagePart {
  if (part.type !== "tool") return part;
  const { id, name, input, state, output, error } = part;
  return {
    type: "tool-call",
    toolCallId: id,
    toolName: name,
    args: input as ToolCallMessagePart["args"],
    argsText: JSON.stringify(input),
    providerExecuted: true,
    ...(state === "awaiting-confirmation" && { approval: { id } }),
    ...(state === "done" && { result: output }),
    ...(state === "error" && { result: error, isError: true }),
  };
}
