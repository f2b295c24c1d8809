import type { UIMessageChunk } from "ai";
import { concatMap, pairwise, startWith, type OperatorFunction } from "rxjs";
import { labelOf } from "../../agent/tools/label";
import type { ReplyPart } from "../parts";

/** Without `providerExecuted`, the client would hand the call to its own `onToolCall` as well. */
const RUN_HERE = { dynamic: true, providerExecuted: true };

function chunksOf(part: ReplyPart, declinedId?: string): UIMessageChunk[] {
  switch (part.type) {
    case "step-start":
      return [{ type: "start-step" }];
    case "message-start":
      return part.provider
        ? [{ type: "message-metadata", messageMetadata: { provider: part.provider } }]
        : [];
    case "step-finish":
      return [{ type: "finish-step" }];
    case "text-delta":
      return [{ type: "text-delta", id: part.messageId, delta: part.delta }];
    case "tool-call": {
      const { id: toolCallId, name: toolName, input, tools } = part;
      const title = labelOf(tools?.[0] ?? { name: toolName });
      return [{ type: "tool-input-available", toolCallId, toolName, title, input, ...RUN_HERE }];
    }
    case "question":
      return [
        { type: "tool-approval-request", approvalId: part.call.id, toolCallId: part.call.id },
        { type: "finish", finishReason: "tool-calls" },
      ];
    case "tool-result":
      return [{ type: "tool-output-available", toolCallId: part.id, output: part.output, ...RUN_HERE }];
    case "tool-error":
      return part.id === declinedId
        ? [{ type: "tool-output-denied", toolCallId: part.id }]
        : [{ type: "tool-output-error", toolCallId: part.id, errorText: part.error, ...RUN_HERE }];
    case "finish":
      if (part.reason === "aborted") return [{ type: "abort" }];
      return [{ type: "finish", finishReason: part.reason === "stop" ? "stop" : "length" }];
    case "error":
      return [{ type: "error", errorText: part.error }];
    default:
      return [];
  }
}

/** The SDK wants each stretch of text opened and closed. */
function textEdges(before: ReplyPart | undefined, part: ReplyPart): UIMessageChunk[] {
  if (before?.type === part.type) return [];
  if (part.type === "text-delta") return [{ type: "text-start", id: part.messageId }];
  return before?.type === "text-delta" ? [{ type: "text-end", id: before.messageId }] : [];
}

export function toChunks(declinedId?: string): OperatorFunction<ReplyPart, UIMessageChunk> {
  return (parts$) =>
    parts$.pipe(
      startWith(undefined),
      pairwise(),
      concatMap(([before, part]) =>
        part ? [...textEdges(before, part), ...chunksOf(part, declinedId)] : [],
      ),
      startWith({ type: "start" } as const),
    );
}
