import type { ModelContext } from "@assistant-ui/react";
import { newId } from "../../shared/id";
import type { Tool } from "../tools";

const human = () => Promise.reject(new Error("An on-device reply cannot wait for human input in a tool."));

/** The tools that components have registered and that can run in the page. None of them says that it is read-only. */
export const toolsOf = ({ tools = {} }: ModelContext): Tool[] =>
  Object.entries(tools).flatMap(([name, { description = "", parameters, disabled, execute }]) =>
    execute && !disabled
      ? {
          name,
          description,
          inputSchema: parameters,
          execute: (input, { signal }): unknown =>
            execute(input, { toolCallId: newId("call"), abortSignal: signal, human }),
        }
      : [],
  );
