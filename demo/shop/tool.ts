import type { ToolDescriptor } from "@webmcp-agents/local-agent";
import type { ShopState } from "./state";

/** What a tool says, and what it changes. */
export interface Outcome extends Partial<ShopState> {
  readonly text: string;
  readonly isError?: boolean;
}

export interface ShopTool extends ToolDescriptor {
  /** Pure. `input` has been checked against `inputSchema`. */
  readonly run: (state: ShopState, input: never) => Outcome;
}

export const takes = (properties: Record<string, object> = {}, required = Object.keys(properties)) => ({
  type: "object",
  properties,
  ...(required.length > 0 && { required }),
});

export const oneOf = (values: readonly string[]) => ({ type: "string", enum: values });

export const failure = (text: string): Outcome => ({ isError: true, text });
