export { resultText } from "../agent/results";
export type { AutoApprove } from "./approval";
export type { AssistantOptions } from "./assistant";
export { createChat, type Chat, type ChatOptions } from "./chat";
export type { ChatState } from "./conversation";
export type { Tool, Tools, ToolSource } from "./tools";
export { webMcpTools } from "./webmcp";
