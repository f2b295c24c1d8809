import { isRecord } from "../../shared/errors";
import { writeData } from "../../shared/exact-json";
import type { ContentBlock } from "../../types/widget";
import { toOutput } from "./tool-output";

/** The properties of a block that are not written out as data. Those of a file are its label and its bytes. */
const UNREAD = ["type", "text", "annotations", "_meta"];
const UNREAD_OF_FILE = [...UNREAD, "name", "uri", "mimeType", "data", "blob"];

function blockText(block: ContentBlock): string {
  const properties = isRecord(block.resource) ? block.resource : block;
  const { text, name, uri, mimeType } = properties;
  const isText = block.type === "text";
  const unread = isText ? UNREAD : UNREAD_OF_FILE;
  const others = Object.entries(properties).filter(([key, value]) => value != null && !unread.includes(key));
  const names = [name, uri].filter((each) => typeof each === "string" && !each.startsWith("data:"));
  const note = `[${[block.type, ...(names.length > 0 ? names : [mimeType])].join(" ").trim()}]`;
  return [!isText && note, text, others.length > 0 && writeData(Object.fromEntries(others))]
    .filter((each) => each && typeof each === "string")
    .join(" ");
}

/** The whole text of whatever a tool returned. */
export function resultText(returned: unknown): string {
  const { content, structuredContent } = toOutput(returned);
  const text = content.map(blockText).filter(Boolean).join("\n");
  const data = writeData(structuredContent);
  // MCP asks tools to repeat their structured content as text, and once is enough.
  const repeated = !data || text.replace(/\s/g, "").includes(data.replace(/\s/g, ""));
  return repeated ? text : `${text}\n${data}`.trim();
}

/** Whether a block lacks MCP's mark for what only the model should read. */
export function isForVisitor({ annotations }: ContentBlock): boolean {
  const audience = isRecord(annotations) ? annotations.audience : undefined;
  return !Array.isArray(audience) || audience.includes("user");
}
