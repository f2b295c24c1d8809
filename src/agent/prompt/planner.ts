import type { Diagnostic } from "../../types/diagnostic";
import type { Opening, Prompt } from "../../types/provider";
import type { AgentRunRequest, ToolDescriptor } from "../../types/widget";
import type { Conversation } from "../conversation";
import type { KnownTools } from "../replies/unresolved-failures";
import type { Settings } from "../settings";
import { rankingFor, type Ranking } from "../tools/ranking";
import { isDelegate, sizeOf, toolSelector } from "../tools/select-tools";
import { listTools, stillLasting, withoutTools, type ToolSet } from "../tools/tool-set";
import { barestPrompt, promptCandidates, type PromptCandidate } from "./candidates";
import { describeDay } from "../../shared/today";

const LARGE_TOOL_CHARS = 2000;

export interface LargeTool {
  /** The barest prompt that offers it. */
  readonly alone: () => Prompt;
  /** Leaves it out of later plans. */
  drop(): void;
}

export interface PromptPlan {
  readonly candidates: readonly PromptCandidate[];
  /** Offered tools that may be too large for the model's window. */
  readonly largeTools: () => readonly LargeTool[];
}

export interface PromptPlanner {
  /** The date when the message was sent, for its prompts and its guards alike. */
  readonly today: string;
  readonly knownTools: KnownTools;
  /** The page's tools as they are now. */
  readTools(): ToolSet;
  /** Reads the page's tools, and updates `lasting`, which holds the names of the lasting tools by agent id. */
  plan(conversation: Conversation, lasting: Map<string | undefined, readonly string[]>): PromptPlan;
}

/** Plans the prompts for one user message, which share a ranking and report each unusable tool once. */
export function createPromptPlanner(
  request: Pick<AgentRunRequest, "tools" | "agent">,
  settings: Settings,
  report?: (diagnostic: Diagnostic) => void,
): PromptPlanner {
  const today = describeDay(settings.today);
  const knownTools = new Map<string, ToolDescriptor>();
  const skipped = new Set<string>();
  const oversized: string[] = [];
  let ranking: Ranking | undefined;

  function skip(tool: string, reason: string): void {
    if (!skipped.has(tool)) report?.({ type: "tool-skipped", tool, reason });
    skipped.add(tool);
  }

  function readTools(): ToolSet {
    const toolSet = listTools(request.tools, skip);
    for (const tool of toolSet.names.map((name) => toolSet.descriptor(name)))
      if (tool) knownTools.set(tool.name, tool);
    return toolSet;
  }

  const plan: PromptPlanner["plan"] = (conversation, lastingByAgent) => {
    const toolSet = withoutTools(readTools(), oversized);
    const lasting = stillLasting(lastingByAgent.get(request.agent?.id), toolSet);
    lastingByAgent.set(request.agent?.id, lasting);
    ranking ??= rankingFor(toolSet, conversation.current.typed);
    const select = toolSelector(toolSet, lasting, conversation, ranking, settings.maxTools);
    return {
      candidates: promptCandidates(conversation, select, settings, today),
      largeTools() {
        const { tools } = select(settings.maxTools);
        const delegates = tools.filter(({ name }) => isDelegate(name));
        // Where the message outweighs a tool, the tool is not to blame.
        const large = Math.max(conversation.current.content.length, LARGE_TOOL_CHARS);
        return tools
          .filter((tool) => sizeOf(tool) > large)
          .map((tool) => ({
            alone: () => barestPrompt(conversation, [...new Set([...delegates, tool])], settings, today),
            drop() {
              oversized.push(tool.name);
              skip(tool.name, "It is too large for the model's window.");
            },
          }));
      },
    };
  };

  return { today, knownTools, readTools, plan };
}

/** The part of a prompt that its last message cannot change. Where tools were left out, only the lasting ones are certain. */
export function openingOf(
  { system, tools, lastingTools, messages, today }: Prompt,
  toolSet: ToolSet,
): Opening {
  const offered = new Set(tools.map(({ name }) => name));
  const hasAll = toolSet.names.every((name) => offered.has(name) || !toolSet.get(name));
  if (!hasAll) return { system, tools: tools.slice(0, lastingTools), lastingTools };
  return {
    system,
    tools,
    lastingTools,
    ...(messages.length > 1 && { messages: messages.slice(0, -1), today }),
  };
}
