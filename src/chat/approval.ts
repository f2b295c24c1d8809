import { DECLINED } from "../agent/results";
import type { ToolCall, ToolOutput } from "../types/widget";
import { toOutput, type Tool } from "./tools";

/** The site's own policy. Returning `true` lets a call run without asking the person. */
export type AutoApprove = (call: ToolCall, tool: Tool) => boolean;

export interface Gate {
  readonly autoApprove?: AutoApprove;
  /** The page's tools as they are now. */
  readonly list: () => Promise<readonly Tool[]>;
  readonly ask: (call: ToolCall) => Promise<boolean>;
}

/** Anything short of a plain yes, such as a missing hint or a policy that throws, means asking. */
function needsApproval(call: ToolCall, tool: Tool, autoApprove?: AutoApprove): boolean {
  const { readOnlyHint, consequentialHint, destructiveHint } = tool.annotations ?? {};
  if (readOnlyHint === true && !consequentialHint && !destructiveHint) return false;
  try {
    const verdict: unknown = autoApprove?.(call, tool);
    return verdict !== true;
  } catch (cause) {
    console.error(cause);
    return true;
  }
}

/** The one way by which a chat or a bridge runs a tool. The loop reads an error's code from its message. */
export async function runIfAllowed(call: ToolCall, gate: Gate, signal: AbortSignal): Promise<ToolOutput> {
  async function find(): Promise<Tool> {
    const tool = (await gate.list()).find(({ name }) => name === call.name);
    signal.throwIfAborted();
    if (tool) return tool;
    throw new Error(`Error [unknown_tool]: The page no longer offers ${call.name}.`);
  }

  let tool = await find();
  if (needsApproval(call, tool, gate.autoApprove)) {
    if (!(await gate.ask(call))) throw new Error(DECLINED);
    // The person may have taken minutes, and a handle dies when its tool is registered anew.
    tool = await find();
  }
  return toOutput(await tool.execute(call.input, { signal }));
}
