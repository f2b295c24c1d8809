import { isRecord } from "../../shared/errors";
import { labelOf } from "../../agent/tools/label";
import { isRisky } from "../../agent/tools/risk";
import type { Wording } from "../../shared/wording";
import type { ToolPart } from "../../types/widget";
import { withTitles, type ChatMessage } from "../parts";
import { fieldsOf, type Field } from "./fields";
import { recordFinder } from "./records";

/** A call as a visitor can read it. Every property is plain text that a page or a model wrote. */
export interface CallCard {
  readonly title: string;
  /** The tool's description, unless the title already says all of it. */
  readonly description?: string;
  /** False only for a tool that says that it is read-only. */
  readonly changes: boolean;
  /** One for every argument, and for every property of an argument that is an object. */
  readonly fields: readonly Field[];
}

/** Words `call`, which may be the one that waits for approval or any tool part of the conversation. */
export function describeCall(
  call: Pick<ToolPart, "id" | "name" | "input">,
  { messages }: { readonly messages: readonly ChatMessage[] },
  wording?: Wording,
): CallCard {
  const isCall = (part: ChatMessage["parts"][number]) => part.type === "tool" && part.id === call.id;
  const message = messages.findLast(({ parts }) => parts.some(isCall));
  const tool = message?.tools?.findLast(({ name }) => name === call.name);
  const parts = messages.flatMap((each) => each.parts);
  const earlier = message ? parts.slice(0, parts.findLastIndex(isCall)) : parts;

  const title = labelOf(tool ?? { name: call.name });
  const description = typeof tool?.description === "string" ? tool.description.trim() : "";
  const root = isRecord(tool?.inputSchema) ? tool.inputSchema : {};
  const fields = fieldsOf(call.input, { root, wording, findRecord: recordFinder(earlier, call.name) });
  const saysMore = description.replace(/[.!。]$/, "") !== title && description !== call.name;
  return {
    title,
    ...(description && saysMore && { description: withTitles(description, messages) }),
    changes: isRisky(tool),
    fields,
  };
}
