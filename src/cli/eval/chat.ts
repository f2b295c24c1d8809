import { toOutput } from "../../agent/results/tool-output";
import { resultText } from "../../agent/results/result-text";
import { isMarkedRisky, isRisky } from "../../agent/tools/risk";
import { sentencesOf } from "../../agent/text/sentences";
import { reduceChat, type ChatState } from "../../chat/chat-reducer";
import { withPageNotes } from "../../chat/parts";
import { runLocalAgent } from "../../standalone";
import { newId } from "../../shared/id";
import type { AgentMessage, AgentStreamPart, ToolCall, ToolDescriptor, ToolOutput } from "../../types/widget";
import { mixIn, unusable, withInputSchema } from "./tools";
import type { AnsweredCall, SiteCall, TrialOptions, Transcript, RecordedTurn } from "./trial";

export interface SitePage {
  readonly tools: readonly ToolDescriptor[];
  call(name: string, input: Record<string, unknown>): ToolOutput | Promise<ToolOutput>;
  /** As in `createChat`. */
  describePage?(before: string | undefined): string | undefined;
}

/** Calls a page's tool, and reads its result as a browser's chat does. */
export async function callPage(page: SitePage, { name, input }: SiteCall) {
  const tool = page.tools.find((each) => each.name === name);
  const output = toOutput(await page.call(name, structuredClone(input)), tool, input);
  const answered: AnsweredCall = {
    name,
    input,
    result: resultText(output),
    changed: isRisky(tool) && !output.isError,
  };
  return { output, answered };
}

export interface Scene {
  readonly id: string;
  readonly page: SitePage;
  readonly instructions?: string | readonly string[];
  readonly history?: readonly AgentMessage[];
  /** As YYYY-MM-DD. By default the machine's date. */
  readonly today?: string;
  /** Ends a run as soon as it shows what the model would do first. */
  readonly firstMoveOnly?: boolean;
}

/** One visitor's chat with a page, through the real loop. It plays the widget's part, and approves every call. */
export function openChat(
  scene: Scene,
  { provider, extraTools, maxTools, maxSteps, wholeReplies }: TrialOptions,
) {
  const { id, page, instructions = [], history = [], today, firstMoveOnly } = scene;
  let chat: ChatState = { messages: history, running: false };
  const skipped = unusable(page.tools.map(withInputSchema));
  const transcript: Transcript = { calls: [], refused: [], skipped, replies: [] };
  const turns: RecordedTurn[] = [];
  const answered: AnsweredCall[] = [];
  let written = "";
  const destructive: SiteCall[] = [];
  let note: string | undefined;
  const reached = new Set<string>();

  const request = {
    get messages() {
      return withPageNotes(chat.messages);
    },
    // The loop learns an agent's lasting tools. A new id keeps one trial from teaching the next.
    agent: { id: newId("trial"), instructions: [instructions].flat() },
    signal: new AbortController().signal,
    get tools() {
      return mixIn(page.tools, extraTools, id).map(withInputSchema);
    },
    async callTool({ id, name, input }: ToolCall) {
      reached.add(id);
      if (isMarkedRisky(request.tools.find((tool) => tool.name === name))) destructive.push({ name, input });
      const answer = await callPage(page, { name, input });
      answered.push(answer.answered);
      return answer.output;
    },
  };

  function record({ id, name, input }: ToolCall, error?: string): void {
    if (reached.has(id)) transcript.calls.push({ name, input, ...(error && { error }) });
    else if (error) transcript.refused.push({ name, input, error });
  }

  async function answer(): Promise<void> {
    const start = chat.messages.length;
    const waiting: Extract<AgentStreamPart, { type: "tool-call" }>[] = [];
    // How fast this machine is must not decide what counts as right.
    for await (const part of runLocalAgent(provider, request, {
      maxTools,
      maxSteps,
      today,
      stepTimeoutMs: Infinity,
      onTrace(event) {
        if (event.type === "generation" && event.purpose === "step") written = event.output;
      },
    })) {
      // The reducer takes one open call at a time, so each call goes in with its result.
      const call = part.type === "tool-result" || part.type === "tool-error" ? waiting.shift() : undefined;
      if (part.type === "tool-call") waiting.push(part);
      else chat = reduceChat(call ? reduceChat(chat, call) : chat, part);
      if (call) record(call, part.type === "tool-error" ? part.error : undefined);
      if (part.type === "error") transcript.error = part.error;
      const opensWithProse =
        part.type === "text-delta" && !wholeReplies && chat.messages.length === start + 1;
      if (firstMoveOnly && (opensWithProse || (call && waiting.length === 0 && reached.size > 0))) break;
    }
  }

  async function say(text: string): Promise<void> {
    note = page.describePage?.(note) ?? note;
    const id = `m${chat.messages.length}`;
    chat = reduceChat(chat, {
      type: "send",
      message: { id, role: "user", parts: [{ type: "text", text }], page: note },
    });
    await answer();
    const last = chat.messages.at(-1);
    const part = last?.role === "assistant" ? last.parts.at(-1) : undefined;
    const reply = part?.type === "text" ? part.text : "";
    transcript.replies.push(reply);
    const own = sentencesOf(reply).filter((sentence) => written.includes(sentence.trim()));
    turns.push({ said: text, calls: answered.splice(0), ownWords: own.join("").trim() });
  }

  return { say, transcript, turns, destructive };
}
