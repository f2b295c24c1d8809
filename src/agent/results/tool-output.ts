import type { ContentBlock, ToolDescriptor, ToolOutput } from "../../types/widget";
import { isRecord, messageOf } from "../../shared/errors";
import { isFilled, reportsFailure } from "./failure";
import { dataIn, isError, writeData } from "../../shared/exact-json";
import { isRisky } from "../tools/risk";

const textBlocks = (text: string): ContentBlock[] => (text ? [{ type: "text", text }] : []);

/** Whether `block` is of one of MCP's kinds. Data has a `content` list too, as a page of books does. */
function isMcpBlock(block: unknown): block is ContentBlock {
  if (!isRecord(block)) return false;
  if (block.type === "text") return typeof block.text === "string";
  if (block.type === "image" || block.type === "audio") return "data" in block;
  return block.type === "resource" ? isRecord(block.resource) : block.type === "resource_link";
}

/** `value` as an MCP result, if it is one. Properties and items that MCP does not know follow as text. */
function asMcpResult(value: unknown): ToolOutput | undefined {
  if (!isRecord(value)) return undefined;
  const { content = [], structuredContent, isError, _meta, ...others } = value;
  if (!Array.isArray(content)) return undefined;
  const isBare = content.length === 0 && "content" in value && !isFilled(others);
  if (!isBare && !content.some(isMcpBlock) && structuredContent === undefined) return undefined;
  const blocks = content.flatMap((item: unknown) => (isMcpBlock(item) ? [item] : textBlocks(textOf(item))));
  return {
    content: [...blocks, ...textBlocks(writeData(others).replace(/^\{\}$/, ""))],
    ...(structuredContent !== undefined && { structuredContent }),
    ...(isError !== undefined && { isError: Boolean(isError) }),
    ...(_meta !== undefined && { _meta }),
  };
}

function textOf(value: unknown): string {
  if (isError(value)) return messageOf(value);
  return typeof value === "string" ? value : writeData(value);
}

/**
 * Whatever `tool` returned for `input`, as an MCP result that loses none of it, with `isError` if it tells of a failure in any
 * form. It never throws, and a second pass changes nothing.
 */
export function toOutput(
  value: unknown,
  tool?: Pick<ToolDescriptor, "annotations">,
  input?: unknown,
): ToolOutput {
  // Other JSON text stays as it was written, so that its long numbers do.
  const given = typeof value === "string" ? dataIn(value) : value;
  const output = asMcpResult(given) ?? { content: textBlocks(textOf(value)) };
  const reports = [given, output.structuredContent, output.content[0]?.text];
  const failed = reports.some((each) => reportsFailure(each, tool !== undefined && isRisky(tool), input));
  return failed ? { ...output, isError: true } : output;
}
