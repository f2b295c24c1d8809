import { Validator } from "@cfworker/json-schema";
import type { ToolCall, ToolDescriptor, ToolOutput } from "@webmcp-agents/local-agent";
import { BehaviorSubject } from "rxjs";
import { LAMPS } from "./catalogue";
import { LASTING_TOOLS } from "./lasting-tools";
import { pageTools } from "./page-tools";
import { OPENING_STATE, type ShopState } from "./state";
import type { Outcome } from "./tool";

export const INSTRUCTIONS = "Afterglow is a shop that sells lamps.";

export type Shop = ReturnType<typeof createShop>;
type Call = Pick<ToolCall, "name" | "input">;

/** A fresh shop, with no DOM. The page's buttons and the assistant both act on it through `call`. */
export function createShop() {
  const state$ = new BehaviorSubject(OPENING_STATE);
  return {
    state$: state$.asObservable(),
    state: () => state$.getValue(),

    /** The tools of the current page, the lasting ones first. */
    tools: (): ToolDescriptor[] =>
      toolsOf(state$.getValue()).map(({ name, description, inputSchema, annotations }) => ({
        name,
        description,
        inputSchema,
        annotations,
      })),

    call(call: Call): ToolOutput {
      const { text, isError, ...changes } = run(state$.getValue(), call);
      state$.next({ ...state$.getValue(), ...changes });
      return { content: [{ type: "text", text }], isError };
    },
  };
}

/** Tells the model what "this" means. */
export function describePage({ page }: ShopState): string {
  return `I am looking at the ${page.name === "product" ? LAMPS[page.product].name : page.name}.`;
}

const toolsOf = (state: ShopState) => [...LASTING_TOOLS, ...pageTools(state)];

function run(state: ShopState, { name, input }: Call): Outcome {
  const tool = toolsOf(state).find((offered) => offered.name === name);
  if (!tool) return { isError: true, text: `This page has no tool named ${name}.` };
  const problem = new Validator(tool.inputSchema).validate(input).errors.at(-1);
  return problem ? { isError: true, text: problem.error } : tool.run(state, input as never);
}
