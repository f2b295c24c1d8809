import { runLocalAgent } from "../../standalone";
import { newId } from "../../streams/parts";
import type { AgentMessage, MessagePart, ToolCall, ToolDescriptor, ToolOutput } from "../../types/widget";
import { isDestructive, mixIn, unusable } from "./tools";
import type { Call, Setting, Transcript } from "./trial";

export interface Page {
  readonly tools: readonly ToolDescriptor[];
  call(name: string, input: Record<string, unknown>): ToolOutput | Promise<ToolOutput>;
}

export interface Scene {
  readonly id: string;
  readonly page: Page;
  readonly instructions?: string | readonly string[];
  readonly history?: readonly AgentMessage[];
  /** Ends a run as soon as it shows what the model would do first. */
  readonly firstMoveOnly?: boolean;
}

/** One visitor's chat with a page, through the real loop. It plays the widget's part, and approves every call. */
export function openChat(scene: Scene, { provider, extraTools, maxTools, wholeReplies }: Setting) {
  const { id, page, instructions = [], history = [], firstMoveOnly } = scene;
  const messages = [...history];
  const transcript: Transcript = { calls: [], refused: [], skipped: unusable(page.tools), replies: [] };
  const destructive: Call[] = [];
  const reached = new Set<string>();

  const request = {
    messages,
    // The loop learns an agent's lasting tools. A new id keeps one trial from teaching the next.
    agent: { id: newId("trial"), instructions: [instructions].flat() },
    signal: new AbortController().signal,
    get tools() {
      return mixIn(page.tools, extraTools, id);
    },
    async callTool({ id, name, input }: ToolCall) {
      reached.add(id);
      if (isDestructive(request.tools.find((tool) => tool.name === name))) destructive.push({ name, input });
      return page.call(name, structuredClone(input));
    },
  };

  function record(call: ToolCall, output?: ToolOutput, error?: string): MessagePart {
    const { name, input } = call;
    if (reached.has(call.id)) transcript.calls.push({ name, input, ...(error && { error }) });
    else if (error) transcript.refused.push({ name, input, error });
    return { ...call, type: "tool", state: error ? "error" : "done", output, error };
  }

  async function answer(): Promise<{ parts: MessagePart[]; reply: string }> {
    const parts: MessagePart[] = [];
    const waiting: ToolCall[] = [];
    let reply = "";
    // How fast this machine is must not decide what counts as right.
    for await (const part of runLocalAgent(provider, request, { maxTools, stepTimeoutMs: Infinity })) {
      if (part.type === "error") transcript.error = part.error;
      if (part.type === "tool-call") waiting.push(part);
      if (part.type === "text-delta") {
        reply += part.delta;
        if (firstMoveOnly && !wholeReplies && parts.length === 0) break;
      }
      const call = (part.type === "tool-result" || part.type === "tool-error") && waiting.shift();
      if (!call) continue;
      if (reply) parts.push({ type: "text", text: reply });
      reply = "";
      parts.push(
        part.type === "tool-error" ? record(call, undefined, part.error) : record(call, part.output),
      );
      if (firstMoveOnly && waiting.length === 0 && reached.size > 0) break;
    }
    return { parts: [...parts, { type: "text", text: reply }], reply };
  }

  async function say(text: string): Promise<void> {
    messages.push({ id: `m${messages.length}`, role: "user", parts: [{ type: "text", text }] });
    const { parts, reply } = await answer();
    messages.push({ id: `m${messages.length}`, role: "assistant", parts });
    transcript.replies.push(reply);
  }

  return { say, transcript, destructive };
}
