import type { AgentMessage, LocalProvider } from "@webmcp-agents/local-agent";
import { writeCall } from "../../src/shared/call-syntax";
import { nextTask } from "../../src/shared/next-task";
import { ACCOUNT_TOOLS, LONG_CHAT, SMALL_PRINT, toMessage } from "../fixtures";

/** How large each part of a conversation is. */
export interface Sizes {
  readonly tools: number;
  readonly messages: number;
  readonly "result characters": number;
  readonly "reply tokens": number;
  /** Of the page around the element, which makes tools of them. */
  readonly links: number;
}

export const SMALL: Sizes = {
  tools: 4,
  messages: 4,
  "result characters": 100,
  "reply tokens": 100,
  links: 10,
};

export const QUESTION = "Get my address with id 1, and tell me how long delivery takes.";

/** About what the default window holds. */
const WINDOW_CHARACTERS = 8000;

const cycled = <T>(items: readonly T[], length: number) =>
  Array.from({ length }, (_, at) => items[at % items.length]!);

export const historyOf = (sizes: Sizes): AgentMessage[] => cycled(LONG_CHAT, sizes.messages).map(toMessage);

export function toolsOf(sizes: Sizes) {
  const content = [{ type: "text", text: "".padEnd(sizes["result characters"], `${SMALL_PRINT}\n`) }];
  return cycled(ACCOUNT_TOOLS, sizes.tools).map((tool, at) => ({
    ...tool,
    name: `${tool.name}_${at}`,
    annotations: { readOnlyHint: true },
    execute: () => Promise.resolve({ content }),
  }));
}

/** One call and then a reply, in no time, so that all the time is the library's. */
export function instantProvider(sizes: Sizes): LocalProvider {
  // They never repeat, or the loop would cut the reply short.
  const pieces = Array.from({ length: sizes["reply tokens"] }, (_, at) => `w${at.toString(36)}x `);
  return {
    id: "instant",
    label: "Instant",
    onDevice: true,
    availability: () => Promise.resolve({ state: "available" }),
    prepare: () => Promise.resolve(),
    fits: (prompt) => Promise.resolve(JSON.stringify(prompt).length <= WINDOW_CHARACTERS),
    async generate({ messages, tools, onToken }) {
      const tool = tools.find(({ name }) => name.startsWith("get_"));
      if (tool && messages.at(-1)?.role !== "tool")
        return { text: writeCall({ name: tool.name, arguments: { id: 1 } }) };
      for (const piece of pieces) {
        // A worker's tokens each come in a task of their own.
        await nextTask();
        onToken?.(piece);
      }
      return { text: pieces.join("") };
    },
  };
}

/** Throws unless `text` ends as the instant provider's reply does, so that a failure is never timed as a success. */
export function checkReply(text: string, sizes: Sizes): void {
  if (!text.includes(`w${(sizes["reply tokens"] - 1).toString(36)}x`))
    throw new Error(`The reply was not shown whole. It ends: ${text.slice(-200)}`);
}
