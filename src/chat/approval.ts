import { errorWithCode } from "../shared/error-text";
import { NotRun } from "../shared/errors";
import { writeData } from "../shared/exact-json";
import { DECLINED } from "../agent/results/outcome";
import { isRisky } from "../agent/tools/risk";
import { WordedError } from "../shared/wording";
import type { ToolCall } from "../types/widget";
import { snapshot, type Tool } from "./tools";

/** The site's own policy. Returning `true` lets a call run without asking the person. */
export type AutoApprove = (call: ToolCall, tool: Tool) => boolean;

export interface ApprovalPorts {
  readonly autoApprove?: AutoApprove;
  /** The tools against which the loop has checked the call. */
  readonly offered: () => readonly Tool[];
  /** The page's tools as they are now. */
  readonly list: () => Promise<readonly Tool[]>;
  readonly ask: (call: ToolCall) => Promise<boolean>;
}

/** The error of a call that never ran, though the person did not decline it. Unlike a declined one, it can be retried. */
export const LAPSED = errorWithCode("cancelled", "The approval lapsed, so the call did not run.");

/** Ends a reply whose question no longer stands. */
export class Lapse extends WordedError {}

/** Anything short of a plain yes, such as a missing hint or a policy that throws, means asking. */
function needsApproval(call: ToolCall, tool: Tool, autoApprove?: AutoApprove): boolean {
  if (!isRisky(tool)) return false;
  try {
    const allowed: unknown = autoApprove?.(call, tool);
    return allowed !== true;
  } catch (cause) {
    console.error(cause);
    return true;
  }
}

/**
 * What a call to `tool` means, as text, since a page may also edit a tool in place. A lookup's description often
 * holds a live figure, and no harm comes of a change in it.
 */
function meaningOf(tool: Tool | undefined): string | undefined {
  if (!tool) return undefined;
  const described = snapshot(tool);
  return writeData(isRisky(tool) ? described : [described.inputSchema]);
}

/** The tool that may run `call`. Otherwise it throws, and the loop reads the error's code from its message. */
export async function allowedTool(call: ToolCall, ports: ApprovalPorts, signal: AbortSignal): Promise<Tool> {
  const among = (tools: readonly Tool[]) => tools.find(({ name }) => name === call.name);
  const meant = meaningOf(among(ports.offered()));

  async function unchanged(): Promise<Tool | undefined> {
    const tool = among(await ports.list());
    signal.throwIfAborted();
    return meaningOf(tool) === meant ? tool : undefined;
  }

  const tool = await unchanged();
  if (!tool)
    throw new NotRun(errorWithCode("unknown_tool", `The page no longer offers ${call.name} as it was.`));
  if (!needsApproval(call, tool, ports.autoApprove)) return tool;
  if (!(await ports.ask(call))) throw new Error(DECLINED);
  // The person may have taken minutes, and a handle dies when its tool is registered anew.
  const approved = await unchanged();
  if (!approved) throw new Lapse({ code: "chat.changed" });
  return approved;
}
