import type { AgentMessage, ToolDescriptor, ToolPart } from "../../types/widget";
import { distinct, type ChatMessage } from "../parts";

/** What the model knew of the site, beside the conversation. */
export interface PageFacts {
  /** What `chat.tools()` resolves to. */
  readonly tools: readonly ToolDescriptor[];
  readonly instructions?: string;
  /** The day of the conversation, as YYYY-MM-DD. Today by default. */
  readonly today?: string;
}

/** The page's tools, then those that `messages` called on other pages. */
export const toolsOf = (messages: readonly ChatMessage[], { tools }: PageFacts): ToolDescriptor[] =>
  distinct([...tools, ...messages.flatMap((message) => message.tools ?? []).reverse()]);

export const callsIn = ({ parts }: AgentMessage): ToolPart[] => parts.filter((part) => part.type === "tool");

export const textIn = ({ parts }: AgentMessage): string =>
  parts.flatMap((part) => (part.type === "text" ? part.text : [])).join("\n\n");

export const oneLine = (text: string): string => text.replace(/\s*[\r\n\u2028\u2029]\s*/g, " ").trim();
