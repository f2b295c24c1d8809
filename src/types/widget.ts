/** The shapes that `@webmcp-agents/chat` expects of an adapter, declared here so that it is never needed at run time. */

export interface AgentAdapter {
  readonly id: string;
  readonly label: string;
  readonly labelParts?: { readonly kind: "on-device" };
  status?(): AdapterStatus;
  subscribe?(listener: () => void): () => void;
  prepare?(signal?: AbortSignal): Promise<void>;
  models?(): readonly ModelChoice[];
  selectModel?(id: string): Promise<void>;
  run(request: AgentRunRequest): AsyncIterable<AgentStreamPart>;
}

export type AdapterStatus =
  | { readonly state: "ready" }
  | { readonly state: "unavailable"; readonly reason: string }
  | { readonly state: "needs-download"; readonly bytes?: number; readonly note?: string }
  | { readonly state: "downloading"; readonly progress: number }
  | { readonly state: "loading"; readonly progress?: number }
  | { readonly state: "error"; readonly error: string };

export interface ModelChoice {
  readonly id: string;
  readonly label: string;
  readonly brief: string;
  readonly bytes?: number;
  readonly cached?: boolean;
  readonly recommended?: boolean;
  readonly selected?: boolean;
}

export interface AgentRunRequest {
  readonly messages: readonly AgentMessage[];
  /** A getter: the page's tools as they are now. Spreading the request would freeze them. */
  readonly tools: readonly ToolDescriptor[];
  readonly signal: AbortSignal;
  callTool(call: ToolCall): Promise<ToolOutput>;
  readonly agent?: AgentProfile;
}

export interface AgentProfile {
  readonly id: string;
  readonly instructions: readonly string[];
  readonly maxSteps?: number;
  readonly agents?: readonly unknown[];
}

export type JsonSchema = Record<string, unknown>;

export interface ToolDescriptor {
  readonly name: string;
  /** What a visitor sees the tool called. The model does not read it. */
  readonly title?: string;
  readonly description: string;
  readonly inputSchema: JsonSchema;
  readonly annotations?: ToolAnnotations;
}

export interface ToolAnnotations {
  /** Where older MCP servers put a tool's `title`. */
  readonly title?: string;
  /** Without it, a tool is taken to change state. */
  readonly readOnlyHint?: boolean;
  readonly consequentialHint?: boolean;
  readonly destructiveHint?: boolean;
}

export interface ToolCall {
  readonly id: string;
  readonly name: string;
  readonly input: Record<string, unknown>;
}

/** An MCP tool result. */
export interface ToolOutput {
  readonly content: readonly ContentBlock[];
  readonly isError?: boolean;
  readonly structuredContent?: unknown;
}

export interface ContentBlock {
  readonly type: string;
  readonly text?: string;
  readonly [member: string]: unknown;
}

export interface AgentMessage {
  readonly id: string;
  readonly role: "user" | "assistant";
  readonly parts: readonly MessagePart[];
  readonly page?: unknown;
}

export type MessagePart = { readonly type: "text" | "reasoning"; readonly text: string } | ToolPart;

export interface ToolPart {
  readonly type: "tool";
  readonly id: string;
  readonly name: string;
  readonly input: unknown;
  readonly state: "running" | "awaiting-confirmation" | "done" | "error" | "cancelled";
  readonly output?: ToolOutput;
  readonly error?: string;
  readonly agent?: unknown;
}

export type AgentStreamPart =
  | { type: "step-start"; step: number }
  | { type: "message-start"; messageId: string }
  | { type: "text-delta"; messageId: string; delta: string }
  | { type: "reasoning"; messageId: string; text: string }
  | ({ type: "tool-call"; messageId: string } & ToolCall)
  | { type: "step-finish"; step: number; usage?: Usage; model?: string }
  | { type: "tool-result"; id: string; output: ToolOutput }
  | { type: "tool-error"; id: string; error: string }
  | { type: "finish"; reason: "stop" | "max-steps" | "aborted" }
  | { type: "error"; error: string; code?: "bad_request" };

export interface Usage {
  /** Includes `cachedInputTokens`. */
  readonly inputTokens?: number;
  readonly cachedInputTokens?: number;
  readonly outputTokens?: number;
  readonly reasoningTokens?: number;
  readonly totalTokens?: number;
}
