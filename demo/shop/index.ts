import { Validator } from "@cfworker/json-schema";
import type { ToolCall, ToolDescriptor, ToolOutput } from "@webmcp-agents/local-agent";
import { BehaviorSubject } from "rxjs";
import type { Cart } from "./cart";
import { pageNote } from "./page-note";
import { openingWith, type ShopState } from "./state";
import { failure, type Outcome } from "./tool";
import { BROWSING_TOOLS, reviewsTool } from "./tools/browsing";
import { CART_TOOLS } from "./tools/cart";
import { ORDER_TOOLS } from "./tools/orders";
import { SETTING_TOOLS } from "./tools/settings";

export const INSTRUCTIONS = "Afterglow is a shop that sells lamps.";

export type Shop = ReturnType<typeof createShop>;
type Call = Pick<ToolCall, "name" | "input">;

/** A fresh shop, with no DOM. The page's buttons and the assistant both act on it through `call`. */
export function createShop(cart: Cart = []) {
  const state$ = new BehaviorSubject(openingWith(cart));
  return {
    state$: state$.asObservable(),
    state: () => state$.getValue(),
    reset: () => state$.next(openingWith([])),
    describePage: (before: string | undefined) => pageNote(state$.getValue(), before),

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

/** On every page, so that a common request is one call: each further step is a chance to go wrong. */
const LASTING_TOOLS = [...BROWSING_TOOLS, ...CART_TOOLS, ...ORDER_TOOLS, ...SETTING_TOOLS];

const toolsOf = ({ page }: ShopState) =>
  page.name === "product" ? [...LASTING_TOOLS, reviewsTool(page.product)] : LASTING_TOOLS;

function run(state: ShopState, { name, input }: Call): Outcome {
  const tool = toolsOf(state).find((offered) => offered.name === name);
  if (!tool) return failure(`This page has no tool named ${name}.`);
  const problem = new Validator(tool.inputSchema).validate(input).errors.at(-1);
  return problem ? failure(problem.error) : tool.run(state, input as never);
}
