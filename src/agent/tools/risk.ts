import type { ToolAnnotations } from "../../types/widget";

type Annotated = { readonly annotations?: ToolAnnotations | null } | undefined;

/**
 * Whether the page itself calls the tool dangerous. A tool without the mark may be just as dangerous: Chromium's
 * WebMCP drops `destructiveHint`, and one polyfill drops `consequentialHint`. So a guard asks `isRisky`.
 */
export const isMarkedRisky = (tool: Annotated): boolean =>
  Boolean(tool?.annotations?.destructiveHint) || Boolean(tool?.annotations?.consequentialHint);

/** Whether a call may change something. Only a plain `readOnlyHint: true` that no other hint contradicts says no. */
export const isRisky = (tool: Annotated): boolean =>
  tool?.annotations?.readOnlyHint !== true || isMarkedRisky(tool);
